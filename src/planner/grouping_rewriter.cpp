#include "planner/grouping_rewriter.h"

#include "pg/aggregate_catalog.h"
#include "pg/versions.h"
#include "planner/remote_aggregate.h"

extern "C" {
#include <access/table.h>
#include <access/transam.h>
#include <catalog/pg_aggregate.h>
#include <optimizer/optimizer.h>
#include <optimizer/planner.h>
#include <optimizer/prep.h>
#include <utils/fmgroids.h>
}

namespace hbase_fdw {
namespace {

Aggref* NewAggref(Oid aggregate_id, Oid result_type) noexcept {
  Aggref* aggregate = makeNode(Aggref);
  aggregate->aggfnoid = aggregate_id;
  aggregate->aggtype = result_type;
  aggregate->aggkind = AGGKIND_NORMAL;
  aggregate->aggno = aggregate->aggtransno = aggregate->location = -1;
  return aggregate;
}

Aggref* CountOfRows() noexcept {
  Aggref* count = NewAggref(F_COUNT_, INT8OID);
  count->aggtranstype = INT8OID;
  count->aggstar = true;
  return count;
}

bool CountsDuplicates(const Aggref* aggregate) noexcept {
  return aggregate->aggdistinct == NIL &&
         (aggregate->aggfnoid >= FirstGenbkiObjectId ||
          !OidIsValid(LookUpAggregate(aggregate->aggfnoid).sort_operator));
}

void CollectAggregates(Node* node, List** aggregates) noexcept {
  if (IsA(node, Aggref)) {
    *aggregates = list_append_unique(*aggregates, node);
  } else if (!IsA(node, PlaceHolderVar)) {
    AnyChild(node, [&](Node* child) {
      CollectAggregates(child, aggregates);
      return false;
    });
  }
}

// PostgreSQL numbered the aggregates, and noted their costs, before it looked at any table.
void RenumberAggregates(PlannerInfo* root, List* expressions) noexcept {
  root->agginfos = root->aggtransinfos = NIL;
  root->numOrderedAggs = 0;
  root->hasNonPartialAggs = root->hasNonSerialAggs = false;
  preprocess_aggrefs(root, As<Node>(expressions));
}

}  // namespace

List* AggregatesOf(const PlannerInfo* root) noexcept {
  List* aggregates = NIL;
  CollectAggregates(As<Node>(list_make2(root->processed_tlist, root->parse->havingQual)),
                    &aggregates);
  return aggregates;
}

Expr* PartialOf(const Aggref* aggregate) noexcept {
  Aggref* partial = Copy(aggregate);
  mark_partial_aggref(partial, AGGSPLIT_INITIAL_SERIAL);
  return As<Expr>(partial);
}

Expr* NullLike(const Expr* expression) noexcept {
  const Node* node = As<Node>(expression);
  return As<Expr>(makeNullConst(exprType(node), exprTypmod(node), exprCollation(node)));
}

Expr* IfThenElse(Expr* condition, Expr* if_true, Expr* otherwise) noexcept {
  CaseWhen* branch = makeNode(CaseWhen);
  branch->expr = condition;
  branch->result = if_true;
  CaseExpr* choice = makeNode(CaseExpr);
  choice->casetype = exprType(As<Node>(otherwise));
  choice->casecollid = exprCollation(As<Node>(otherwise));
  choice->args = list_make1(branch);
  choice->defresult = otherwise;
  choice->location = branch->location = -1;
  return As<Expr>(choice);
}

GroupingRewriter::GroupingRewriter(PlannerInfo* root, const TableInfo& table,
                                   const List* local_conditions) noexcept
    : root_(root), table_(table), translator_(table.NewTranslator()), spec_(table.spec) {
  spec_.operation = Operation::kAggregate;
  ListColumns();
  const RelOptInfo* relation = table.relation;
  const Bitmapset* only_the_output = bms_make_singleton(0);
  for (const Var* output : Items<Var>(relation->reltarget->exprs)) {
    // Anything but a Var is a placeholder, which is computed from the scan's tuple.
    if (!IsA(output, Var) ||
        !bms_is_subset(relation->attr_needed[output->varattno - relation->min_attr],
                       only_the_output)) {
      AddColumnKeysOf(output);
    }
  }
  // PostgreSQL may sort by any of the expressions that it knows to be equal.
  for (const EquivalenceClass* equals : Items<EquivalenceClass>(root->eq_classes)) {
    if (equals->ec_has_const || list_length(equals->ec_members) < 2) continue;
    for (const auto* member : Items<EquivalenceMember>(equals->ec_members)) {
      AddColumnKeysOf(member->em_expr);
    }
  }
  for (const RestrictInfo* condition : Items<RestrictInfo>(local_conditions)) {
    AddColumnKeysOf(condition->clause);
  }
}

// Each column keeps its number, so that a row is decoded straight into the scan's tuple.
void GroupingRewriter::ListColumns() noexcept {
  Relation relation = table_open(table_.relation_id, NoLock);
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, i);
    Expr* entry =
        column->attisdropped
            ? As<Expr>(makeNullConst(INT4OID, -1, InvalidOid))
            : As<Expr>(makeVar(static_cast<int>(table_.relation->relid), column->attnum,
                               column->atttypid, column->atttypmod, column->attcollation, 0));
    scan_target_list_ =
        lappend(scan_target_list_, makeTargetEntry(entry, column->attnum, nullptr, false));
  }
  table_close(relation, NoLock);
}

void GroupingRewriter::AddColumnKey(Var* column) noexcept {
  if (column->varno != static_cast<int>(table_.relation->relid) ||
      list_member_int(key_positions_, column->varattno - 1)) {
    return;
  }
  spec_.group_keys = lappend(spec_.group_keys, BelowJoins(root_, column));
  key_positions_ = lappend_int(key_positions_, column->varattno - 1);
}

void GroupingRewriter::AddColumnKeysOf(const void* expression) noexcept {
  for (Var* column : Items<Var>(pull_var_clause(
           As<Node>(expression),
           PVC_RECURSE_PLACEHOLDERS | PVC_RECURSE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS))) {
    AddColumnKey(column);
  }
}

bool GroupingRewriter::HasColumnOutsideKeys(const Node* node) const noexcept {
  if (IsA(node, PlaceHolderVar)) return false;
  if (!IsA(node, Var)) {
    return AnyChild(node, [&](const Node* child) { return HasColumnOutsideKeys(child); });
  }
  const Var* column = As<Var>(node);
  return column->varno == static_cast<int>(table_.relation->relid) &&
         !list_member_int(key_positions_, column->varattno - 1);
}

// A placeholder is computed by the scan, carried up through the joins, and made NULL by outer ones.
Expr* GroupingRewriter::AddOutput(Expr* expression, List** positions) noexcept {
  RelOptInfo* relation = table_.relation;
  PlaceHolderVar* output = make_placeholder_expr(root_, expression, bms_copy(relation->relids));
  AddPlaceholder(root_, output)->ph_needed = bms_make_singleton(0);
  relation->reltarget->exprs = lappend(relation->reltarget->exprs, Copy(output));
  const int position = list_length(scan_target_list_);
  *positions = lappend_int(*positions, position);
  scan_target_list_ = lappend(
      scan_target_list_, makeTargetEntry(As<Expr>(Copy(output)),
                                         static_cast<AttrNumber>(position + 1), nullptr, false));
  return AboveJoins(relation, As<Expr>(output));
}

Expr* GroupingRewriter::IfGroup(Expr* of_group, Expr* of_row) const noexcept {
  return IfThenElse(Copy(flag_), of_group, of_row);
}

// Makes keys of the largest parts that regions can compute. A part whose columns are keys already
// stays as it is, so nothing that a join condition names is ever replaced.
Node* GroupingRewriter::RewriteInput(Node* node) noexcept {
  if (IsJsonClause(node)) return node;
  const bool is_value = !IsA(node, List) && !IsA(node, TargetEntry) && !IsA(node, CaseWhen) &&
                        !IsA(node, RelabelType);
  if (is_value && !HasColumnOutsideKeys(node)) return node;
  // A subquery's test uses the subquery's own outputs, which look like parameters.
  if (IsA(node, Var) || IsA(node, SubPlan) || IsA(node, AlternativeSubPlan)) {
    AddColumnKeysOf(node);
    return node;
  }
  if (!is_value || table_.NeedsSubquery(node) || translator_.Translate(node) == nullptr) {
    return MapChildren(node, [&](Node* child) { return RewriteInput(child); });
  }
  Node* key = BelowJoins(root_, node);
  for (int i = 0; i < list_length(spec_.group_keys); ++i) {
    if (!equal(list_nth(spec_.group_keys, i), key)) continue;
    Expr* known = Nth<TargetEntry>(scan_target_list_, list_nth_int(key_positions_, i))->expr;
    return As<Node>(IfGroup(AboveJoins(table_.relation, known), As<Expr>(node)));
  }
  spec_.group_keys = lappend(spec_.group_keys, key);
  return As<Node>(IfGroup(AddOutput(As<Expr>(key), &key_positions_), As<Expr>(node)));
}

Node* GroupingRewriter::Merging(Aggref* aggregate) noexcept {
  spec_.aggregates = lappend(spec_.aggregates, BelowJoins(root_, aggregate));
  // Not the Aggref itself: where a join is known to be empty, a Result node takes its expressions.
  Expr* state = NullLike(PartialOf(aggregate));
  List* arguments =
      list_make3(makeConst(OIDOID, -1, InvalidOid, sizeof(Oid), aggregate->aggfnoid, false, true),
                 Copy(flag_), AddOutput(state, &state_positions_));
  for (const TargetEntry* argument : Items<TargetEntry>(aggregate->args)) {
    arguments = lappend(arguments, IfGroup(NullLike(argument->expr), argument->expr));
  }
  Aggref* merge = NewAggref(MergeAggregateOf(table_.relation->serverid), aggregate->aggtype);
  merge->aggcollid = aggregate->aggcollid;
  merge->inputcollid = aggregate->inputcollid;
  for (Expr* argument : Items<Expr>(arguments)) {
    const auto number = static_cast<AttrNumber>(list_length(merge->args) + 1);
    merge->args = lappend(merge->args, makeTargetEntry(argument, number, nullptr, false));
    merge->aggargtypes = lappend_oid(merge->aggargtypes, exprType(As<Node>(argument)));
  }
  if (aggregate->aggfilter != nullptr)
    merge->aggfilter = IfGroup(Copy(flag_), aggregate->aggfilter);
  return As<Node>(merge);
}

Node* GroupingRewriter::RewriteAggregate(Aggref* aggregate) noexcept {
  if (!table_.NeedsSubquery(aggregate) && TranslateAggregate(translator_, aggregate) != nullptr) {
    return Merging(aggregate);
  }
  spec_.repeats_groups |= CountsDuplicates(aggregate);
  Aggref* local = Copy(aggregate);
  local->args = As<List>(local->args ? RewriteInput(As<Node>(local->args)) : nullptr);
  if (local->aggfilter != nullptr)
    local->aggfilter = As<Expr>(RewriteInput(As<Node>(local->aggfilter)));
  // A percentile's fraction is computed for each group, as the query's outputs are.
  local->aggdirectargs = As<List>(Replace(As<Node>(local->aggdirectargs), true));
  return As<Node>(local);
}

// For what is computed from finished groups, and must go on matching their keys.
Node* GroupingRewriter::Replace(Node* node, bool adds_keys) noexcept {
  if (node == nullptr || IsA(node, PlaceHolderVar)) return node;
  for (int i = 0; i < list_length(originals_); ++i) {
    if (equal(list_nth(originals_, i), node)) return Copy(Nth<Node>(replacements_, i));
  }
  if (IsA(node, Var) && adds_keys) AddColumnKey(As<Var>(node));
  Node* copy = MapChildren(node, [&](Node* child) { return Replace(child, adds_keys); });
  if (!adds_keys || !IsA(node, WindowFunc)) return copy;
  // The planner has listed the outputs' window functions already, by their addresses.
  *As<WindowFunc>(node) = *As<WindowFunc>(copy);
  return node;
}

void GroupingRewriter::KeepAllColumns() noexcept {
  AddColumnKeysOf(table_.relation->reltarget->exprs);
}

void GroupingRewriter::RewriteQuery(const List* aggregates) noexcept {
  Query* query = root_->parse;
  List* flag_position = NIL;
  flag_ = AddOutput(As<Expr>(makeBoolConst(true, false)), &flag_position);
  spec_.group_flag_position = linitial_int(flag_position);

  const bool is_distinct =
      !query->hasAggs && query->groupClause == NIL && query->groupingSets == NIL;
  List* keys = get_sortgrouplist_exprs(is_distinct ? query->distinctClause : query->groupClause,
                                       root_->processed_tlist);
  // Plain columns go first, since an expression of them then needs no key of its own.
  for (const Expr* key : Items<Expr>(keys)) {
    if (IsA(WithoutRelabeling(key), Var)) AddColumnKeysOf(key);
  }
  for (const Expr* key : Items<Expr>(keys)) {
    // A pathkey may have the same expression under another relabeling.
    Node* output = As<Node>(WithoutRelabeling(key));
    Node* replacement = RewriteInput(output);
    originals_ = list_concat(originals_, list_make2(output, BelowGrouping(root_, output)));
    replacements_ =
        list_concat(replacements_, list_make2(replacement, BelowGrouping(root_, replacement)));
  }
  UndoPresorting(root_, aggregates);
  for (Aggref* aggregate : Items<Aggref>(aggregates)) {
    Node* replacement = RewriteAggregate(aggregate);
    originals_ = lappend(originals_, aggregate);
    replacements_ = lappend(replacements_, replacement);
  }
  RenumberAggregates(root_, replacements_);

  for (TargetEntry* output : Items<TargetEntry>(root_->processed_tlist)) {
    output->expr = As<Expr>(Replace(As<Node>(output->expr), true));
  }
  query->havingQual = Replace(query->havingQual, true);
  MapRunConditions(query, [&](Node* conditions) { return Replace(conditions, false); });
  // The pathkeys for GROUP BY and ORDER BY are made already, and must find their expressions.
  for (const EquivalenceClass* equals : Items<EquivalenceClass>(root_->eq_classes)) {
    for (EquivalenceMember* member : Items<EquivalenceMember>(equals->ec_members)) {
      member->em_expr = As<Expr>(Replace(As<Node>(member->em_expr), false));
    }
  }
}

ScanSpec GroupingRewriter::spec() const noexcept {
  ScanSpec spec = spec_;
  spec.positions = list_concat_copy(key_positions_, state_positions_);
  // A plan must also ask for something.
  if (spec.repeats_groups || spec.positions == NIL) {
    spec.aggregates = lappend(list_copy(spec.aggregates), CountOfRows());
    spec.positions = lappend_int(spec.positions, kNowhere);
  }
  return spec;
}

}  // namespace hbase_fdw
