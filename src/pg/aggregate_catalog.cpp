#include "pg/aggregate_catalog.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_aggregate.h>
#include <utils/syscache.h>
}

namespace hbase_fdw {

AggregateDefinition LookUpAggregate(Oid aggregate_id) noexcept {
  HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate_id));
  if (!HeapTupleIsValid(tuple)) elog(ERROR, "cache lookup failed for aggregate %u", aggregate_id);
  const auto* row = reinterpret_cast<Form_pg_aggregate>(GETSTRUCT(tuple));
  AggregateDefinition definition{row->aggtransfn, row->aggserialfn, row->aggsortop, {}};

  NullableDatum& initial = definition.initial_state;
  const Datum literal =
      SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &initial.isnull);
  if (!initial.isnull) {
    Oid input = InvalidOid;
    Oid parameter = InvalidOid;
    getTypeInputInfo(row->aggtranstype, &input, &parameter);
    initial.value = OidInputFunctionCall(input, TextDatumGetCString(literal), parameter, -1);
  }
  ReleaseSysCache(tuple);
  return definition;
}

}  // namespace hbase_fdw
