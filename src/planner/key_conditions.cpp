#include "planner/key_conditions.h"

#include <algorithm>
#include <cstdint>

extern "C" {
#include <utils/selfuncs.h>
}

namespace hbase_fdw {
namespace {

using Form = RemoteExpression::Form;

enum class Narrowing : uint8_t { kNone, kRange, kValues };

struct Limit {
  Narrowing narrowing = Narrowing::kNone;
  double values = 1;
};

bool IsColumn(const RemoteExpression* expression, const KeyColumn& column) {
  return expression->form == Form::kColumn && expression->column == column.number;
}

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

// A pattern that is not known yet is hoped to have a prefix.
bool MayHavePrefix(const Expr* pattern) noexcept {
  if (!IsA(pattern, Const) || As<Const>(pattern)->constisnull) return true;
  if (type_is_array(As<Const>(pattern)->consttype)) return true;
  const char first = *TextDatumGetCString(As<Const>(pattern)->constvalue);
  return first != '%' && first != '_';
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
      if (!column.narrows_by_equality || !ComparesWithConstant(condition, column)) return {};
      if (condition->function == plan::EQUAL) return {Narrowing::kValues, 1};
      return {
          Narrowing::kValues,
          static_cast<double>(estimate_array_length(As<Node>(condition->Argument(1)->constant)))};
    case plan::LESS:
    case plan::LESS_OR_EQUAL:
    case plan::GREATER:
    case plan::GREATER_OR_EQUAL:
      if (!column.narrows_by_order || !ComparesWithConstant(condition, column)) return {};
      return {Narrowing::kRange};
    case plan::LIKE:
      if (!IsColumn(condition->Argument(0), column) || !condition->Argument(1)->constant) return {};
      return {MayHavePrefix(condition->Argument(1)->constant) ? Narrowing::kRange
                                                              : Narrowing::kNone};
    default:
      return {};
  }
}

}  // namespace

KeyUse ForeseeKeyUse(const List* key_columns, const List* conditions) noexcept {
  KeyUse use{nullptr, false, 1, nullptr};
  bool follows_values = true;
  for (const KeyColumn* column : Items<KeyColumn>(key_columns)) {
    Bitmapset*& useful = follows_values ? use.conditions : use.seek_conditions;
    Limit tightest;
    for (int i = 0; i < list_length(conditions); ++i) {
      const Limit limit = LimitOn(*column, Nth<RemoteExpression>(conditions, i));
      if (limit.narrowing != Narrowing::kNone) useful = bms_add_member(useful, i);
      tightest = Tighter(tightest, limit);
    }
    follows_values = follows_values && tightest.narrowing == Narrowing::kValues;
    use.is_lookup = follows_values;
    if (follows_values) use.keys *= tightest.values;
  }
  use.seek_conditions = bms_del_members(use.seek_conditions, use.conditions);
  return use;
}

}  // namespace hbase_fdw
