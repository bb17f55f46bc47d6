// What differs between PostgreSQL 15, 16, 17 and 18. No other file asks for the version.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <catalog/pg_attribute.h>
#include <catalog/pg_class.h>
#include <commands/explain.h>
#include <commands/vacuum.h>
#include <executor/executor.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/placeholder.h>
#include <optimizer/restrictinfo.h>
#include <parser/parse_relation.h>
#include <rewrite/rewriteManip.h>
#include <storage/latch.h>
#include <utils/acl.h>
#include <utils/fmgroids.h>
#include <utils/guc.h>
#include <utils/pg_locale.h>
#include <utils/selfuncs.h>
#include <utils/wait_event.h>
#if PG_VERSION_NUM >= 160000
#include <catalog/pg_foreign_server.h>
#include <catalog/pg_proc.h>
#endif
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
}

namespace hbase_fdw {

// Rights

inline AclResult MayUseServer(Oid server_id, Oid user) noexcept {
#if PG_VERSION_NUM >= 160000
  return object_aclcheck(ForeignServerRelationId, server_id, user, ACL_USAGE);
#else
  return pg_foreign_server_aclcheck(server_id, user, ACL_USAGE);
#endif
}

inline AclResult MayExecute(Oid function_id, Oid user) noexcept {
#if PG_VERSION_NUM >= 160000
  return object_aclcheck(ProcedureRelationId, function_id, user, ACL_EXECUTE);
#else
  return pg_proc_aclcheck(function_id, user, ACL_EXECUTE);
#endif
}

inline bool OwnsRelation(Oid relation_id, Oid user) noexcept {
#if PG_VERSION_NUM >= 160000
  return object_ownercheck(RelationRelationId, relation_id, user);
#else
  return pg_class_ownercheck(relation_id, user);
#endif
}

// The owner of the view that a statement writes through, or else the current user.
inline Oid WritingUser(ResultRelInfo* target, EState* estate) noexcept {
#if PG_VERSION_NUM >= 160000
  return ExecGetResultRelCheckAsUser(target, estate);
#else
  // A partition that rows are routed to has no entry of its own.
  const ResultRelInfo* named =
      target->ri_RangeTableIndex != 0 ? target : target->ri_RootResultRelInfo;
  const Oid owner = exec_rt_fetch(named->ri_RangeTableIndex, estate)->checkAsUser;
  return OidIsValid(owner) ? owner : GetUserId();
#endif
}

// The columns of an UPDATE's or DELETE's target for which it needs the right to SELECT.
inline const Bitmapset* SelectedColumns(ResultRelInfo* target, EState* estate) noexcept {
#if PG_VERSION_NUM >= 160000
  const ResultRelInfo* named = target->ri_RootResultRelInfo ? target->ri_RootResultRelInfo : target;
  Bitmapset* columns = getRTEPermissionInfo(estate->es_rteperminfos,
                                            exec_rt_fetch(named->ri_RangeTableIndex, estate))
                           ->selectedCols;
  const bool has_whole_row = bms_is_member(-FirstLowInvalidHeapAttributeNumber, columns);
  const TupleConversionMap* to_child =
      named == target || has_whole_row ? nullptr : ExecGetRootToChildMap(target, estate);
  return to_child ? execute_attr_map_cols(to_child->attrMap, columns) : columns;
#else
  return exec_rt_fetch(target->ri_RangeTableIndex, estate)->selectedCols;
#endif
}

// The backend

// The caller frees it.
inline WaitEventSet* NewWaitEventSet(int capacity) noexcept {
#if PG_VERSION_NUM >= 170000
  return CreateWaitEventSet(nullptr, capacity);
#else
  return CreateWaitEventSet(CurrentMemoryContext, capacity);
#endif
}

inline uint32 WaitEventOfHBase() noexcept {
#if PG_VERSION_NUM >= 170000
  static uint32 event = 0;
  if (event == 0) event = WaitEventExtensionNew("HBase");
  return event;
#else
  return PG_WAIT_EXTENSION;
#endif
}

inline void PauseAnalyzeIfAsked() noexcept {
#if PG_VERSION_NUM >= 180000
  vacuum_delay_point(true);
#else
  vacuum_delay_point();
#endif
}

// For a check hook's "extra", which PostgreSQL frees. Null if there is no memory.
inline void* AllocateForSetting(size_t size) noexcept {
#if PG_VERSION_NUM >= 160000
  return guc_malloc(LOG, size);
#else
  return malloc(size);
#endif
}

// Columns and values

// The planner puts its expression wherever it is named, so it has no cell.
inline bool IsVirtual([[maybe_unused]] const FormData_pg_attribute* column) {
#if PG_VERSION_NUM >= 180000
  return column->attgenerated == ATTRIBUTE_GENERATED_VIRTUAL;
#else
  return false;
#endif
}

inline bool SortsBytewise(Oid collation) noexcept {
#if PG_VERSION_NUM >= 180000
  return OidIsValid(collation) && pg_newlocale_from_collation(collation)->collate_is_c;
#else
  return lc_collate_is_c(collation);
#endif
}

inline bool IsInfinite([[maybe_unused]] const Interval* interval) {
#if PG_VERSION_NUM >= 170000
  return INTERVAL_NOT_FINITE(interval);
#else
  return false;
#endif
}

// Of what ParseDateTime gave.
inline bool DecodesAsDate(char** fields, int* types, int count, pg_tm* parts, fsec_t* fraction,
                          int* zone) noexcept {
  int type = 0;
#if PG_VERSION_NUM >= 160000
  DateTimeErrorExtra unused{};
  const int error = DecodeDateTime(fields, types, count, &type, parts, fraction, zone, &unused);
#else
  const int error = DecodeDateTime(fields, types, count, &type, parts, fraction, zone);
#endif
  return error == 0 && type == DTK_DATE;
}

// Returns TZ or DTZ and sets the offset, or DYNTZ and sets the zone, or else something else.
inline int LookUpAbbreviation(char* lowered, int* offset, pg_tz** zone) noexcept {
#if PG_VERSION_NUM >= 160000
  int type = UNKNOWN_FIELD;
  DateTimeErrorExtra extra{};
  const int error = DecodeTimezoneAbbrev(0, lowered, &type, offset, zone, &extra);
  if (error != 0) DateTimeParseError(error, &extra, nullptr, nullptr, nullptr);
  return type;
#else
  return DecodeTimezoneAbbrev(0, lowered, offset, zone);
#endif
}

// Raises no error. From 18 on, the zone's own abbreviations come first, and are cached.
inline void SetSessionZone(pg_tz* zone) noexcept {
#if PG_VERSION_NUM >= 180000
  if (zone != session_timezone) ClearTimeZoneAbbrevCache();
#endif
  session_timezone = zone;
}

// The transition function of avg(interval). With an internal state, sum(interval) shares it.
#if PG_VERSION_NUM >= 170000
inline constexpr Oid kIntervalMeanTransition = F_INTERVAL_AVG_ACCUM;
inline constexpr bool kIntervalStateIsInternal = true;
#else
inline constexpr Oid kIntervalMeanTransition = F_INTERVAL_ACCUM;
inline constexpr bool kIntervalStateIsInternal = false;
#endif

// Paths

struct PathCost {
  double rows;
  Cost startup;
  Cost total;
};

#if PG_VERSION_NUM >= 180000
#define HBASE_FDW_COSTS(cost, disabled_nodes) \
  (cost).rows, disabled_nodes, (cost).startup, (cost).total
#else
#define HBASE_FDW_COSTS(cost, disabled_nodes) (cost).rows, (cost).startup, (cost).total
#endif
// No path of ours needs a Result node above it to test a join's constant conditions.
#if PG_VERSION_NUM >= 170000
#define HBASE_FDW_PRIVATE(list) NIL, list
#else
#define HBASE_FDW_PRIVATE(list) list
#endif

inline Path* NewScanPath(PlannerInfo* root, RelOptInfo* table, PathCost cost, List* pathkeys,
                         Relids outer, List* fdw_private) noexcept {
  return As<Path>(create_foreignscan_path(root, table, nullptr, HBASE_FDW_COSTS(cost, 0), pathkeys,
                                          outer, nullptr, HBASE_FDW_PRIVATE(fdw_private)));
}

inline Path* NewJoinPath(PlannerInfo* root, RelOptInfo* join, PathCost cost, Path* child,
                         List* fdw_private) noexcept {
  return As<Path>(create_foreign_join_path(root, join, nullptr,
                                           HBASE_FDW_COSTS(cost, child->disabled_nodes), NIL,
                                           nullptr, child, HBASE_FDW_PRIVATE(fdw_private)));
}

inline Path* NewUpperPath(PlannerInfo* root, RelOptInfo* output, PathTarget* target, PathCost cost,
                          List* fdw_private) noexcept {
  return As<Path>(create_foreign_upper_path(root, output, target, HBASE_FDW_COSTS(cost, 0), NIL,
                                            nullptr, HBASE_FDW_PRIVATE(fdw_private)));
}

#undef HBASE_FDW_COSTS
#undef HBASE_FDW_PRIVATE

inline RestrictInfo* NewCondition(PlannerInfo* root, Expr* clause, Index security_level) noexcept {
#if PG_VERSION_NUM >= 160000
  return make_restrictinfo(root, clause, true, false, false, false, security_level, nullptr,
                           nullptr, nullptr);
#else
  return make_restrictinfo(root, clause, true, false, false, security_level, nullptr, nullptr,
                           nullptr);
#endif
}

inline double EstimateLength(const Expr* array) noexcept {
#if PG_VERSION_NUM >= 170000
  return estimate_array_length(nullptr, As<Node>(array));
#else
  return estimate_array_length(As<Node>(array));
#endif
}

inline bool IsLessOrAtMost(const RowCompareExpr* rows) {
#if PG_VERSION_NUM >= 180000
  return rows->cmptype == COMPARE_LT || rows->cmptype == COMPARE_LE;
#else
  return rows->rctype == ROWCOMPARE_LT || rows->rctype == ROWCOMPARE_LE;
#endif
}

inline bool IsAscending(const PathKey* pathkey) {
#if PG_VERSION_NUM >= 180000
  return pathkey->pk_cmptype == COMPARE_LT;
#else
  return pathkey->pk_strategy == BTLessStrategyNumber;
#endif
}

// The EquivalenceMembers, among them those that the class has for this table as a partition.
inline const List* MembersFor(EquivalenceClass* equals,
                              [[maybe_unused]] const RelOptInfo* table) noexcept {
#if PG_VERSION_NUM >= 180000
  EquivalenceMemberIterator iterator;
  setup_eclass_member_iterator(&iterator, equals, table->relids);
  List* members = NIL;
  while (EquivalenceMember* member = eclass_member_iterator_next(&iterator)) {
    members = lappend(members, member);
  }
  return members;
#else
  return equals->ec_members;
#endif
}

// Grouping

// What an Agg node compares, which leaves out any key that the conditions make redundant.
inline List* ComparedGroupClauses(const PlannerInfo* root) {
#if PG_VERSION_NUM >= 160000
  return root->processed_groupClause;
#else
  return root->parse->groupClause;
#endif
}

inline List* ComparedDistinctClauses(const PlannerInfo* root) {
#if PG_VERSION_NUM >= 160000
  return root->processed_distinctClause;
#else
  return root->parse->distinctClause;
#endif
}

// Has each aggregate with DISTINCT or ORDER BY sort its own input, so that its arguments may
// change.
inline void UndoPresorting([[maybe_unused]] PlannerInfo* root,
                           [[maybe_unused]] const List* aggregates) noexcept {
#if PG_VERSION_NUM >= 160000
  for (Aggref* aggregate : Items<Aggref>(aggregates)) aggregate->aggpresorted = false;
  if (list_length(root->group_pathkeys) == root->num_groupby_pathkeys) return;
  root->group_pathkeys = list_copy_head(root->group_pathkeys, root->num_groupby_pathkeys);
  root->query_pathkeys = root->group_pathkeys;
#endif
}

// Before 17 a window has copies of its own of the functions that can end it early.
template <class F>
void MapRunConditions([[maybe_unused]] const Query* query, [[maybe_unused]] F map) noexcept {
#if PG_VERSION_NUM < 170000
  for (WindowClause* window : Items<WindowClause>(query->windowClause)) {
    window->runCondition = As<List>(map(As<Node>(window->runCondition)));
  }
#endif
}

// MapChildren meets these in SQL/JSON's expressions, but they are none, and AnyChild refuses them.
inline bool IsJsonClause([[maybe_unused]] const Node* node) {
#if PG_VERSION_NUM >= 160000
  return IsA(node, JsonFormat) || IsA(node, JsonReturning);
#else
  return false;
#endif
}

// An expression of the query's outputs, without the marks of grouping sets that may make it NULL.
inline Node* BelowGrouping([[maybe_unused]] const PlannerInfo* root,
                           const void* expression) noexcept {
#if PG_VERSION_NUM >= 180000
  if (root->group_rtindex > 0) {
    return remove_nulling_relids(As<Node>(expression), bms_make_singleton(root->group_rtindex),
                                 nullptr);
  }
#endif
  return As<Node>(expression);
}

// Likewise, and without the marks of outer joins.
inline Node* BelowJoins([[maybe_unused]] const PlannerInfo* root, const void* expression) noexcept {
#if PG_VERSION_NUM >= 160000
  return remove_nulling_relids(BelowGrouping(root, expression), root->outer_join_rels, nullptr);
#else
  return As<Node>(expression);
#endif
}

// A copy of a placeholder in a table's output, as the query's own outputs must refer to it.
inline Expr* AboveJoins([[maybe_unused]] const RelOptInfo* table, const Expr* output) noexcept {
  PlaceHolderVar* reference = Copy(As<PlaceHolderVar>(output));
#if PG_VERSION_NUM >= 160000
  reference->phnullingrels = bms_copy(table->nulling_relids);
#endif
  return As<Expr>(reference);
}

// Later than PostgreSQL expects, which does no harm while no join has been planned.
inline PlaceHolderInfo* AddPlaceholder(PlannerInfo* root, PlaceHolderVar* placeholder) noexcept {
#if PG_VERSION_NUM >= 160000
  root->placeholdersFrozen = false;
  PlaceHolderInfo* info = find_placeholder_info(root, placeholder);
  root->placeholdersFrozen = true;
  return info;
#else
  return find_placeholder_info(root, placeholder, true);
#endif
}

}  // namespace hbase_fdw
