// A condition on one of OpenTSDB's names: the metric, or the value of one tag.
//
// The executor has PostgreSQL run it on the names in the uid table, and sends regions the verdict
// for each uid. So it may use any of PostgreSQL's own immutable functions, under any collation.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

struct RemoteExpression;

struct NameTest {
  const Node* condition;
  const Node* name;  // each part of the condition that is equal to this stands for the name
  bool is_of_metric;
  List* constants;  // its largest row-independent parts, other than literals
  // The condition on a column of text that has no number, if regions could run that. It tells
  // which names are worth reading.
  const RemoteExpression* as_text;
};

}  // namespace hbase_fdw
