// Foresees which conditions will narrow the row key, for costs and for EXPLAIN.
//
// The ranges themselves are found at execution, from the constants' values. No answer depends on
// what is foreseen here.
#pragma once

#include "pg/postgres.h"
#include "planner/remote_expression.h"

namespace hbase_fdw {

struct KeyColumn {
  AttrNumber number;
  bool narrows_by_equality;
  bool narrows_by_order;
};

struct KeyUse {
  Bitmapset* conditions;  // positions in the list given
  bool is_lookup;         // whether they list whole keys
  double keys;            // about how many, if so
  // Other positions: conditions on later parts, by which a region can seek within the ranges.
  Bitmapset* seek_conditions;
};

// `key_columns` has KeyColumns in the key's order. `conditions` has RemoteExpressions.
KeyUse ForeseeKeyUse(const List* key_columns, const List* conditions) noexcept;

}  // namespace hbase_fdw
