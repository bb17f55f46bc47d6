#include "planner/key_conditions.h"

#include "pg/versions.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

extern "C" {
#include <utils/selfuncs.h>
}

namespace hbase_fdw {
namespace {

// Phoenix may spell a key with a NULL in several ways, so that is never a lookup.
enum class Narrowing : uint8_t { kNone, kRange, kValuesOrNull, kValues };

struct Limit {
  Narrowing narrowing = Narrowing::kNone;
  double values = 1;
};

bool ComparesWithConstant(const RemoteExpression* call, const KeyColumn& column) {
  const auto matches = [&](int side) {
    return IsColumn(call->Argument(side), column) && call->Argument(1 - side)->constant != nullptr;
  };
  return matches(0) || matches(1);
}

Limit Tighter(Limit a, Limit b) {
  if (a.narrowing != b.narrowing) return a.narrowing > b.narrowing ? a : b;
  return {a.narrowing, std::min(a.values, b.values)};
}

// A pattern that is not known yet is hoped to have literal text where the key needs it.
bool MayNarrow(const Expr* pattern, const KeyColumn& column) noexcept {
  if (!IsA(pattern, Const) || As<Const>(pattern)->constisnull) return true;
  if (type_is_array(As<Const>(pattern)->consttype)) return true;
  const std::string_view letters = TextDatumGetCString(As<Const>(pattern)->constvalue);
  if (letters.empty()) return true;
  const char end = column.is_reversed ? letters.back() : letters.front();
  return end != '%' && end != '_';
}

Limit LimitOn(const KeyColumn& column, const RemoteExpression* condition) noexcept {
  Limit limit;
  switch (condition->function) {
    case plan::AND:
      for (const auto* part : Items<RemoteExpression>(condition->arguments)) {
        limit = Tighter(limit, LimitOn(column, part));
      }
      return limit;
    case plan::OR:
      limit = {Narrowing::kValues, 0};
      for (const auto* part : Items<RemoteExpression>(condition->arguments)) {
        const Limit branch = LimitOn(column, part);
        limit = {std::min(limit.narrowing, branch.narrowing), limit.values + branch.values};
      }
      return limit;
    case plan::EQUAL:
    case plan::IN:
      if (!ComparesWithConstant(condition, column)) return {};
      if (!column.narrows_by_equality) {
        return {column.narrows_by_order ? Narrowing::kRange : Narrowing::kNone};
      }
      if (condition->function == plan::EQUAL) return {Narrowing::kValues, 1};
      return {Narrowing::kValues, EstimateLength(condition->Argument(1)->constant)};
    case plan::LESS:
    case plan::LESS_OR_EQUAL:
    case plan::GREATER:
    case plan::GREATER_OR_EQUAL:
      if (!column.narrows_by_order || !ComparesWithConstant(condition, column)) return {};
      return {Narrowing::kRange};
    case plan::LIKE:
      if (!IsColumn(condition->Argument(0), column) || !condition->Argument(1)->constant) return {};
      return {MayNarrow(condition->Argument(1)->constant, column) ? Narrowing::kRange
                                                                  : Narrowing::kNone};
    case plan::UID_VERDICT:
      return {IsColumn(condition->Argument(0), column) ? Narrowing::kValues : Narrowing::kNone};
    case plan::IS_NULL:
      if (!column.narrows_by_null || !IsColumn(condition->Argument(0), column)) return {};
      return {Narrowing::kValuesOrNull};
    default:
      return {};
  }
}

struct ColumnUse {
  Limit limit;
  Bitmapset* conditions = nullptr;  // that narrow it
};

// A salt has listed values if all its inputs do. Those in the key count at their own place.
ColumnUse UseOf(const KeyColumn& column, const List* conditions) noexcept {
  ColumnUse use;
  if (column.salt_inputs != NIL) use.limit.narrowing = Narrowing::kValues;
  for (const KeyColumn* input : Items<KeyColumn>(column.salt_inputs)) {
    const ColumnUse of_input = UseOf(*input, conditions);
    if (of_input.limit.narrowing != Narrowing::kValues) return {};
    if (input->is_in_cell) use.limit.values *= of_input.limit.values;
    use.conditions = bms_add_members(use.conditions, of_input.conditions);
  }
  for (int i = 0; i < list_length(conditions); ++i) {
    const Limit limit = LimitOn(column, Nth<RemoteExpression>(conditions, i));
    if (limit.narrowing != Narrowing::kNone) use.conditions = bms_add_member(use.conditions, i);
    use.limit = Tighter(use.limit, limit);
  }
  return use;
}

// Whether listing the buckets of the salts from this position on leads to something that narrows.
bool BucketsLeadToLimit(const List* key_columns, int position, const List* conditions) noexcept {
  for (; position < list_length(key_columns); ++position) {
    const KeyColumn& column = *Nth<KeyColumn>(key_columns, position);
    if (column.is_whole_key) break;
    if (UseOf(column, conditions).limit.narrowing != Narrowing::kNone) return true;
    if (!column.IsSalt() || column.buckets > kMaxListedBuckets) break;
  }
  return false;
}

}  // namespace

bool IsColumn(const RemoteExpression* expression, const KeyColumn& column) {
  return expression->form == Form::kColumn && expression->column == column.number;
}

KeyUse ForeseeKeyUse(const List* key_columns, const List* conditions) noexcept {
  KeyUse use{nullptr, key_columns != NIL, 1, 1, nullptr};
  bool follows_values = true;
  for (int i = 0; i < list_length(key_columns); ++i) {
    const KeyColumn& column = *Nth<KeyColumn>(key_columns, i);
    auto [limit, narrowing] = UseOf(column, conditions);
    if (column.is_whole_key) {
      use.conditions = bms_add_members(use.conditions, narrowing);
      if (limit.narrowing != Narrowing::kValues) continue;
      use.is_lookup = true;
      use.keys = limit.values;
      continue;
    }
    if (follows_values && limit.narrowing == Narrowing::kNone &&
        BucketsLeadToLimit(key_columns, i, conditions)) {
      limit = {Narrowing::kValues, column.buckets};
      use.buckets *= column.buckets;
    }
    Bitmapset*& useful = follows_values ? use.conditions : use.seek_conditions;
    useful = bms_add_members(useful, narrowing);
    follows_values = follows_values && limit.narrowing >= Narrowing::kValuesOrNull;
    use.is_lookup = use.is_lookup && limit.narrowing == Narrowing::kValues;
    if (follows_values) use.keys *= limit.values;
  }
  use.seek_conditions = bms_del_members(use.seek_conditions, use.conditions);
  return use;
}

}  // namespace hbase_fdw
