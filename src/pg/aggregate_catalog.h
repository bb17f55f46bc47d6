// What the catalogs say of aggregates.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

struct AggregateDefinition {
  Oid transition;
  Oid combiner;
  Oid serializer;  // these two are valid if the state's type is `internal`
  Oid deserializer;
  Oid finalizer;
  Oid sort_operator;  // valid for min, max and their like
  Oid state_type;
  NullableDatum initial_state;
};

AggregateDefinition LookUpAggregate(Oid aggregate_id) noexcept;

// As an Agg node does, for an aggregate that runs without one.
void CheckMayRun(Oid aggregate_id) noexcept;

// The extension's own aggregates.
Oid MergeAggregateOf(Oid server_id) noexcept;
bool IsOwnMedian(Oid aggregate_id) noexcept;

}  // namespace hbase_fdw
