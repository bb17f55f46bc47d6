// What pg_aggregate says of an aggregate.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

struct AggregateDefinition {
  Oid transition;
  Oid serializer;     // valid if the state's type is `internal`
  Oid sort_operator;  // valid for min, max and their like
  NullableDatum initial_state;
};

AggregateDefinition LookUpAggregate(Oid aggregate_id) noexcept;

}  // namespace hbase_fdw
