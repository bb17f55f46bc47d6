#include "planner/key_order.h"

#include "core/stream_merge.h"
#include "pg/types.h"
#include "pg/versions.h"

extern "C" {
#include <access/stratnum.h>
#include <catalog/pg_attribute.h>
#include <utils/syscache.h>
}

namespace hbase_fdw {
namespace {

// Whether a condition leaves the column one value, and the key ranges know it.
bool IsPinned(const KeyColumn& column, const Conditions& conditions) {
  for (const auto* condition : Items<RemoteExpression>(conditions.translated())) {
    if (condition->function != plan::EQUAL) continue;
    for (const int side : {0, 1}) {
      if (IsColumn(condition->Argument(side), column) &&
          condition->Argument(1 - side)->form == Form::kConstant) {
        return column.narrows_by_equality;
      }
    }
  }
  return false;
}

// Whether the executor can name the one string of bytes that a column or a salt may have.
bool IsFixed(const KeyColumn& column, const Conditions& conditions) {
  for (const KeyColumn* input : Items<KeyColumn>(column.salt_inputs)) {
    if (!IsFixed(*input, conditions)) return false;
  }
  return column.salt_inputs != NIL || (column.is_fixed_by_equality && IsPinned(column, conditions));
}

bool RejectsNull(const RemoteExpression* condition, const KeyColumn& column) {
  switch (condition->function) {
    case plan::NOT:
      return condition->Argument(0)->function == plan::IS_NULL &&
             IsColumn(condition->Argument(0)->Argument(0), column);
    case plan::EQUAL:
    case plan::NOT_EQUAL:
    case plan::LESS:
    case plan::LESS_OR_EQUAL:
    case plan::GREATER:
    case plan::GREATER_OR_EQUAL:
    case plan::IN:
    case plan::LIKE:
      return IsColumn(condition->Argument(0), column) || IsColumn(condition->Argument(1), column);
    default:
      return false;
  }
}

// Among the rows that pass.
NullKeys NullsOf(const KeyColumn& column, const TableInfo& table,
                 const Conditions& conditions) noexcept {
  for (const auto* condition : Items<RemoteExpression>(conditions.translated())) {
    if (RejectsNull(condition, column)) return NullKeys::kNone;
  }
  HeapTuple attribute = SearchSysCacheAttNum(table.relation_id, column.number);
  const bool is_not_null = As<FormData_pg_attribute>(GETSTRUCT(attribute))->attnotnull;
  ReleaseSysCache(attribute);
  return is_not_null ? NullKeys::kNone : column.nulls;
}

// In the type's usual order, and for text by its bytes.
bool SortsBy(const PathKey* pathkey, const TableInfo& table, const KeyColumn& column) noexcept {
  EquivalenceClass* equals = pathkey->pk_eclass;
  if (OidIsValid(equals->ec_collation) && !SortsBytewise(equals->ec_collation)) return false;
  for (const EquivalenceMember* member :
       Items<EquivalenceMember>(MembersFor(equals, table.relation))) {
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

// PostgreSQL leaves a pinned column out of the pathkeys, unless it is a boolean.
bool SortsByPinned(const PathKey* pathkey, const TableInfo& table,
                   const Conditions& conditions) noexcept {
  for (const KeyColumn* column : Items<KeyColumn>(table.key_columns)) {
    if (IsPinned(*column, conditions) && SortsBy(pathkey, table, *column)) return true;
  }
  return false;
}

// What it takes to read a column in a pathkey's order.
struct Reading {
  KeyOrder direction = KeyOrder::kAny;  // if it cannot be done
  bool splits_signs = false;
  NullsPass nulls = NullsPass::kNone;

  [[nodiscard]] bool TakesPasses() const { return splits_signs || nulls != NullsPass::kNone; }
};

Reading ReadingFor(const PathKey* pathkey, const KeyColumn& column, const TableInfo& table,
                   const Conditions& conditions) noexcept {
  if (column.order == PartOrder::kNone || !SortsBy(pathkey, table, column)) return {};
  const bool ascends =
      column.order == PartOrder::kAscending || column.order == PartOrder::kNegativesLast;
  const bool is_reversed = ascends != IsAscending(pathkey);
  const NullKeys nulls = NullsOf(column, table, conditions);
  if (nulls == NullKeys::kScattered || (is_reversed && !table.reads_backwards)) return {};
  Reading reading{
      is_reversed ? KeyOrder::kDescending : KeyOrder::kAscending,
      column.order == PartOrder::kNegativesLast || column.order == PartOrder::kNegativesFirst};
  const NullKeys in_place =
      pathkey->pk_nulls_first != is_reversed ? NullKeys::kLowest : NullKeys::kHighest;
  if (nulls != NullKeys::kNone && (nulls != in_place || reading.splits_signs)) {
    reading.nulls = pathkey->pk_nulls_first ? NullsPass::kFirst : NullsPass::kLast;
  }
  return reading;
}

// The salts and pinned columns that come before the first column that varies.
struct Lead {
  int length = 0;
  double buckets = 1;
  bool is_listed = true;  // whether the executor can list their bytes
};

Lead LeadOf(const TableInfo& table, const Conditions& conditions) {
  Lead lead;
  for (const KeyColumn* column : Items<KeyColumn>(table.key_columns)) {
    if (!column->IsSalt() && !IsPinned(*column, conditions)) break;
    ++lead.length;
    if (IsFixed(*column, conditions)) continue;
    if (column->IsSalt()) {
      lead.buckets *= column->buckets;
    } else {
      lead.is_listed = false;
    }
  }
  return lead;
}

}  // namespace

List* OrderByKey(const PlannerInfo* root, const TableInfo& table, const Conditions& conditions,
                 ScanSpec& spec) noexcept {
  const Lead lead = LeadOf(table, conditions);
  if (lead.buckets > kMaxMergedStreams) return NIL;
  List* given = NIL;
  const List* wanted = root->query_pathkeys;
  for (int i = lead.length;
       i < list_length(table.key_columns) && list_length(given) < list_length(wanted); ++i) {
    const KeyColumn& column = *Nth<KeyColumn>(table.key_columns, i);
    if (IsFixed(column, conditions) || IsPinned(column, conditions)) continue;
    int next = list_length(given);
    while (next + 1 < list_length(wanted) &&
           SortsByPinned(Nth<PathKey>(wanted, next), table, conditions)) {
      ++next;
    }
    const auto* pathkey = Nth<PathKey>(wanted, next);
    const Reading reading = ReadingFor(pathkey, column, table, conditions);
    if (reading.direction == KeyOrder::kAny) break;
    // Only the first part that varies can be read in passes.
    if (given != NIL && (reading.direction != spec.key_order || reading.TakesPasses())) break;
    if (given == NIL && (reading.TakesPasses() || lead.buckets > 1)) {
      if (!lead.is_listed) break;
      spec.stream_column = column.number;
      spec.stream_count = static_cast<int>(lead.buckets);
      spec.nulls_pass = reading.nulls;
    }
    spec.key_order = reading.direction;
    given = list_truncate(list_copy(wanted), next + 1);
    if (!column.narrows_by_equality) break;  // Equal values may differ in their bytes.
  }
  return given;
}

}  // namespace hbase_fdw
