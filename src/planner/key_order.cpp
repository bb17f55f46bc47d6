#include "planner/key_order.h"

#include "core/row_key.h"
#include "pg/types.h"

extern "C" {
#include <access/stratnum.h>
#include <utils/pg_locale.h>
}

namespace hbase_fdw {
namespace {

using Form = RemoteExpression::Form;

// Whether a condition leaves the column one value, and the key ranges know it.
bool IsPinned(const KeyColumn& column, const Conditions& conditions) {
  for (const auto* condition : Items<RemoteExpression>(conditions.translated())) {
    if (condition->function != plan::EQUAL) continue;
    for (const int side : {0, 1}) {
      const RemoteExpression* value = condition->Argument(side);
      if (value->form == Form::kColumn && value->column == column.number &&
          condition->Argument(1 - side)->form == Form::kConstant) {
        return column.narrows_by_equality;
      }
    }
  }
  return false;
}

// In the type's usual order, and for text by its bytes. A key part is never NULL.
bool SortsBy(const PathKey* pathkey, const TableInfo& table, const KeyColumn& column) noexcept {
  const EquivalenceClass* equals = pathkey->pk_eclass;
  if (OidIsValid(equals->ec_collation) && !lc_collate_is_c(equals->ec_collation)) return false;
  for (const EquivalenceMember* member : Items<EquivalenceMember>(equals->ec_members)) {
    const Var* candidate = As<Var>(WithoutRelabeling(member->em_expr));
    if (!IsA(candidate, Var) || candidate->varno != static_cast<int>(table.relation->relid) ||
        candidate->varattno != column.number) {
      continue;
    }
    // A relabeling can change the order, as from text to char or from integer to oid.
    const Oid type = member->em_datatype;
    const Oid less = get_opfamily_member(pathkey->pk_opfamily, type, type, BTLessStrategyNumber);
    return KindOf(type) == KindOf(candidate->vartype) && OidIsValid(less) &&
           ComparisonOf(less) == plan::LESS;
  }
  return false;
}

}  // namespace

List* OrderByKey(const PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
                 ScanSpec& spec) noexcept {
  List* given = NIL;
  const List* wanted = root->query_pathkeys;
  for (int i = 0; i < list_length(table.key_columns) && list_length(given) < list_length(wanted);
       ++i) {
    const KeyColumn& column = *Nth<KeyColumn>(table.key_columns, i);
    if (IsPinned(column, conditions)) continue;
    auto* pathkey = Nth<PathKey>(wanted, list_length(given));
    const auto order = static_cast<PartOrder>(list_nth_int(table.key_orders, i));
    const KeyOrder direction =
        pathkey->pk_strategy == BTLessStrategyNumber ? KeyOrder::kAscending : KeyOrder::kDescending;
    // Only the first part that varies can have its negative values read apart.
    const bool follows = given == NIL
                             ? order != PartOrder::kNone
                             : order == PartOrder::kAscending && direction == spec.key_order;
    if (!follows || !SortsBy(pathkey, table, column)) break;
    if (order == PartOrder::kNegativesLast) spec.signed_column = column.number;
    spec.key_order = direction;
    given = lappend(given, pathkey);
  }
  return given;
}

}  // namespace hbase_fdw
