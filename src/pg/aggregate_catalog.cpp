#include "pg/aggregate_catalog.h"

#include "pg/types.h"
#include "pg/versions.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/objectaccess.h>
#include <catalog/pg_aggregate.h>
#include <catalog/pg_proc_d.h>
#include <foreign/foreign.h>
#include <utils/acl.h>
#include <utils/syscache.h>
}

namespace hbase_fdw {

AggregateDefinition LookUpAggregate(Oid aggregate_id) noexcept {
  HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate_id));
  if (!HeapTupleIsValid(tuple)) elog(ERROR, "cache lookup failed for aggregate %u", aggregate_id);
  const auto* row = reinterpret_cast<Form_pg_aggregate>(GETSTRUCT(tuple));
  AggregateDefinition definition{
      row->aggtransfn, row->aggcombinefn, row->aggserialfn,  row->aggdeserialfn,
      row->aggfinalfn, row->aggsortop,    row->aggtranstype, {}};

  NullableDatum& initial = definition.initial_state;
  const Datum literal =
      SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &initial.isnull);
  if (!initial.isnull) {
    initial.value = ParseLiteral(row->aggtranstype, TextDatumGetCString(literal));
  }
  ReleaseSysCache(tuple);
  return definition;
}

void CheckMayRun(Oid aggregate_id) noexcept {
  const AclResult right = MayExecute(aggregate_id, GetUserId());
  if (right != ACLCHECK_OK) aclcheck_error(right, OBJECT_AGGREGATE, get_func_name(aggregate_id));
  InvokeFunctionExecuteHook(aggregate_id);
}

Oid MergeAggregateOf(Oid server_id) noexcept {
  const Oid any = ANYOID;
  const Oid schema =
      get_func_namespace(GetForeignDataWrapper(GetForeignServer(server_id)->fdwid)->fdwhandler);
  const Oid merge =
      GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("hbase_fdw_merge"),
                      PointerGetDatum(buildoidvector(&any, 1)), schema);
  if (!OidIsValid(merge))
    elog(ERROR, "the aggregate hbase_fdw_merge is not beside hbase_fdw_handler");
  return merge;
}

bool IsOwnMedian(Oid aggregate_id) noexcept {
  const Oid finalizer = LookUpAggregate(aggregate_id).finalizer;
  return OidIsValid(finalizer) && strcmp(get_func_name(finalizer), "hbase_fdw_median") == 0;
}

}  // namespace hbase_fdw
