#include "planner/change_plan.h"

#include "planner/scan_spec.h"

extern "C" {
#include <access/sysattr.h>
#include <optimizer/appendinfo.h>
}

namespace hbase_fdw {
namespace {

// Null unless the scan's own output is all that the statement needs.
ForeignScan* ScanThatComputesChange(const ModifyTable* plan, Index range_index) noexcept {
  ::Plan* input = outerPlan(plan);
  const List* candidates = IsA(input, Append) ? As<Append>(input)->appendplans : list_make1(input);
  for (::Plan* candidate : Items<::Plan>(candidates)) {
    if (IsA(candidate, ForeignScan) && As<ForeignScan>(candidate)->scan.scanrelid == range_index) {
      return As<ForeignScan>(candidate);
    }
  }
  return nullptr;
}

}  // namespace

DirectChangeSpec DirectChangeSpec::Of(const ForeignScan* plan) noexcept {
  const List* own = Nth<List>(plan->fdw_private, list_length(plan->fdw_private) - 1);
  return {Nth<List>(own, 0), Nth<Integer>(own, 1)->ival != 0, Nth<Integer>(own, 2)->ival != 0};
}

void AddForeignUpdateTargets(PlannerInfo* root, Index range_index, RangeTblEntry* /*entry*/,
                             Relation /*relation*/) noexcept {
  const auto add = [&](AttrNumber number, Oid type, const char* name) {
    Var* column = makeVar(static_cast<int>(range_index), number, type, -1, InvalidOid, 0);
    add_row_identity_var(root, column, range_index, name);
  };
  add(SelfItemPointerAttributeNumber, TIDOID, "ctid");
  // PostgreSQL itself adds this for an UPDATE, or for a trigger.
  if (root->parse->commandType == CMD_DELETE && root->parse->returningList != NIL) {
    add(InvalidAttrNumber, RECORDOID, "wholerow");
  }
}

bool PlanDirectModify(PlannerInfo* root, ModifyTable* plan, Index range_index,
                      int position) noexcept {
  if (plan->operation != CMD_UPDATE && plan->operation != CMD_DELETE) return false;
  ForeignScan* scan = ScanThatComputesChange(plan, range_index);
  if (scan == nullptr || root->rowMarks != NIL) return false;
  scan->operation = plan->operation;
  scan->resultRelation = range_index;

  ScanSpec spec = ScanSpec::FromList(scan->fdw_private);
  spec.outputs = NIL;  // They include the whole row. The executor asks for what it really needs.
  List* assigned =
      plan->operation == CMD_UPDATE ? Nth<List>(plan->updateColnosLists, position) : NIL;
  scan->fdw_private =
      lappend(spec.ToList(), list_make3(list_copy(assigned), makeInteger(plan->canSetTag ? 1 : 0),
                                        makeInteger(plan->returningLists != NIL ? 1 : 0)));
  return true;
}

}  // namespace hbase_fdw
