// The module's entry points, and the callbacks that make it a foreign-data wrapper.
#include <memory>

#include "executor/analyze.h"
#include "executor/explain.h"
#include "executor/modify_callbacks.h"
#include "executor/scan.h"
#include "executor/table_writes.h"
#include "import/import_schema.h"
#include "pg/ddl_trigger.h"
#include "pg/guard.h"
#include "pg/mapping_guard.h"
#include "pg/options.h"
#include "pg/settings.h"
#include "planner/aggregate_pushdown.h"
#include "planner/key_list_join.h"
#include "planner/scan_path.h"
#include "planner/scan_plan.h"
#include "planner/table_info.h"

extern "C" {
#include <access/reloptions.h>
#include <commands/event_trigger.h>
#include <executor/executor.h>
#include <foreign/fdwapi.h>
#include <foreign/foreign.h>
}

namespace hbase_fdw {
namespace {

void BeginForeignScan(ForeignScanState* node, int flags) noexcept {
  if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0) return;
  node->fdw_state = EnterCpp(
      [&] { return GiveTo(node->ss.ps.state->es_query_cxt, std::make_unique<Scan>(node)); });
}

TupleTableSlot* IterateForeignScan(ForeignScanState* node) noexcept {
  EnterCpp([&] { ScanOf(node)->Next(); });
  return node->ss.ss_ScanTupleSlot;
}

void StopForeignScan(ForeignScanState* node) noexcept {
  if (ScanOf(node) != nullptr) EnterCpp([&] { ScanOf(node)->Stop(); });
}

void EndForeignScan(ForeignScanState* node) noexcept {
  if (ScanOf(node) != nullptr) EnterCpp([&] { ScanOf(node)->End(); });
}

bool RecheckForeignScan(ForeignScanState* node, TupleTableSlot* /*scan_slot*/) noexcept {
  return EnterCpp([&] { return ScanOf(node)->Recheck(); });
}

void ExplainForeignScan(ForeignScanState* node, ExplainState* output) noexcept {
  EnterCpp([&] { ExplainScan(node, ScanOf(node), output); });
}

const Node* StatementOfTrigger(FunctionCallInfo call) noexcept {
  if (!CALLED_AS_EVENT_TRIGGER(call)) elog(ERROR, "not called as an event trigger");
  return As<EventTriggerData>(call->context)->parsetree;
}

FdwRoutine* NewRoutine() noexcept {
  FdwRoutine* routine = makeNode(FdwRoutine);
  routine->GetForeignRelSize = GetForeignRelSize;
  routine->GetForeignPaths = GetForeignPaths;
  routine->GetForeignUpperPaths = GetForeignUpperPaths;
  routine->GetForeignPlan = GetForeignPlan;

  routine->BeginForeignScan = BeginForeignScan;
  routine->IterateForeignScan = IterateForeignScan;
  routine->ReScanForeignScan = StopForeignScan;
  routine->RecheckForeignScan = RecheckForeignScan;
  routine->EndForeignScan = EndForeignScan;
  routine->ExplainForeignScan = ExplainForeignScan;

  AddModifyCallbacks(*routine);
  routine->AnalyzeForeignTable = AnalyzeForeignTable;
  routine->ImportForeignSchema = ImportForeignSchema;
  return routine;
}

}  // namespace
}  // namespace hbase_fdw

extern "C" {

PG_MODULE_MAGIC;

// NOLINTNEXTLINE(bugprone-reserved-identifier): PostgreSQL looks for this name.
PGDLLEXPORT void _PG_init() {
  hbase_fdw::settings::Define();
  hbase_fdw::TableWrites::InstallHook();
  hbase_fdw::InstallKeyListJoinHook();
}

PG_FUNCTION_INFO_V1(hbase_fdw_handler);
PGDLLEXPORT Datum hbase_fdw_handler(FunctionCallInfo /*call*/) {
  PG_RETURN_POINTER(hbase_fdw::NewRoutine());
}

PG_FUNCTION_INFO_V1(hbase_fdw_validator);
PGDLLEXPORT Datum hbase_fdw_validator(PG_FUNCTION_ARGS) {
  const List* options = untransformRelOptions(PG_GETARG_DATUM(0));
  hbase_fdw::EnterCpp([&] { hbase_fdw::ValidateOptions(options, PG_GETARG_OID(1)); });
  PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(hbase_fdw_before_ddl);
PGDLLEXPORT Datum hbase_fdw_before_ddl(PG_FUNCTION_ARGS) {
  hbase_fdw::GuardMappings(hbase_fdw::StatementOfTrigger(fcinfo));
  PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(hbase_fdw_after_ddl);
PGDLLEXPORT Datum hbase_fdw_after_ddl(PG_FUNCTION_ARGS) {
  const Node* statement = hbase_fdw::StatementOfTrigger(fcinfo);
  hbase_fdw::EnterCpp([&] { hbase_fdw::AfterDdl(statement); });
  PG_RETURN_VOID();
}

}  // extern "C"
