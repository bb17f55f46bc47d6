#include "core/row_test.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "core/byte_pattern.h"
#include "core/comparison.h"
#include "core/usual_bytes.h"
#include "core/vector.h"

namespace hbase_fdw {
namespace {

using plan::Expression;
using Form = RowTest::Form;

// A region compiles the patterns for each page, and runs them all on each row.
constexpr int kMaxConditions = 8;
constexpr size_t kMaxPatterns = 32;
constexpr size_t kMaxPatternBytes = 128U << 10U;
constexpr size_t kMaxListed = 1000;
constexpr size_t kMaxExcluded = 32;  // Java's matcher takes stack for each

constexpr std::array kNeverFailing = {plan::EQUAL,         plan::NOT_EQUAL,  plan::LESS,
                                      plan::LESS_OR_EQUAL, plan::GREATER,    plan::GREATER_OR_EQUAL,
                                      plan::AND,           plan::OR,         plan::NOT,
                                      plan::IS_NULL,       plan::IN,         plan::CASE,
                                      plan::COALESCE,      plan::GREATEST,   plan::LEAST,
                                      plan::LOWER,         plan::UPPER,      plan::LENGTH,
                                      plan::OCTET_LENGTH,  plan::LEFT,       plan::RIGHT,
                                      plan::BTRIM,         plan::LTRIM,      plan::RTRIM,
                                      plan::STRPOS,        plan::STARTS_WITH};

plan::Function Negated(plan::Function comparison) {
  if (comparison == plan::EQUAL) return plan::NOT_EQUAL;
  if (comparison == plan::NOT_EQUAL) return plan::EQUAL;
  const plan::Function opposite = AdmitsLess(comparison) ? plan::GREATER : plan::LESS;
  return AdmitsEqual(comparison) ? opposite : OrEqual(opposite);
}

bool MayFail(const Expression& expression) {
  if (!expression.has_call()) return expression.has_unknown();
  const plan::Call& call = expression.call();
  if (std::ranges::any_of(call.arguments(), MayFail)) return true;
  if (call.function() != plan::LIKE) return std::ranges::count(kNeverFailing, call.function()) == 0;
  return !call.arguments(1).has_constant() ||
         std::ranges::any_of(NonNullValues(call.arguments(1)), [](const Value& pattern) {
           return std::get<std::string_view>(pattern).ends_with('\\');
         });
}

void CollectColumns(const Expression& expression, std::set<uint32_t>& columns) {
  if (expression.has_column()) columns.insert(expression.column());
  for (const Expression& argument : expression.call().arguments())
    CollectColumns(argument, columns);
}

RowTest Join(Form form, std::vector<RowTest> members) {
  RowTest joined{form};
  for (RowTest& member : members) {
    if (member.PassesAll() && form == Form::kAnyOf) return {};
    if (member.form == form) {
      std::ranges::move(member.members, std::back_inserter(joined.members));
    } else {
      joined.members.push_back(std::move(member));
    }
  }
  if (joined.members.size() == 1) return std::move(joined.members.front());
  return joined.members.empty() ? RowTest{} : joined;
}

// Rejects the usual bytes that `passing` does not match.
std::string Rejecting(const std::string& usual, std::string_view passing) {
  return '^' + patterns::NotAhead(passing).append(usual).append(patterns::kEnd);
}

class TestFinder {
 public:
  explicit TestFinder(const plan::Mapping& mapping) : mapping_(mapping) {}

  // A row gets to `later` only if the condition is true, and anything in it may raise an error.
  [[nodiscard]] RowTest Before(const Expression& condition, RowTest later) const {
    if (MayFail(condition)) return {};
    std::set<uint32_t> columns;
    CollectColumns(condition, columns);
    RowTest own = Giving(condition, true);
    // The test of a cell passes its own unusual bytes.
    if (later.PassesAll() && columns.size() == 1) return own;
    std::vector<RowTest> ways = {Join(Form::kAllOf, {std::move(own), std::move(later)})};
    for (const uint32_t index : columns) ways.push_back(Unusual(ColumnAt(index)));
    return Join(Form::kAnyOf, std::move(ways));
  }

 private:
  [[nodiscard]] const plan::Column& ColumnAt(uint32_t index) const {
    return mapping_.columns(static_cast<int>(index));
  }

  // Null unless the column is there just when one cell is.
  [[nodiscard]] const plan::CellAddress* CellOf(const plan::Column& column) const {
    if (!column.has_cell()) return nullptr;
    const plan::CellAddress& cell = mapping_.cells(static_cast<int>(column.cell()));
    const bool is_one_cell =
        cell.part() == plan::CellAddress::VALUE || cell.part() == plan::CellAddress::TIMESTAMP;
    return is_one_cell ? &cell : nullptr;
  }

  // Passes the rows in which the column may not decode.
  [[nodiscard]] RowTest Unusual(const plan::Column& column) const {
    if (column.has_cell()) {
      return TestCell(column, false, [] { return std::string(patterns::kNever); });
    }
    const std::optional<std::string> usual = UsualKeys(mapping_, column);
    return usual ? RowTest{Form::kKey, {}, Rejecting(*usual, patterns::kNever)} : RowTest{};
  }

  // Passes unusual bytes, and the usual ones that the pattern from `passing` matches.
  template <class F>
  [[nodiscard]] RowTest TestCell(const plan::Column& column, bool passes_if_missing,
                                 F passing) const {
    const plan::CellAddress* cell = CellOf(column);
    if (cell == nullptr) return {};
    const std::optional<std::string> usual =
        cell->part() == plan::CellAddress::VALUE ? UsualBytes(column) : std::nullopt;
    if (!usual && passes_if_missing) return {};
    const std::string rejects = usual ? Rejecting(*usual, passing()) : Rejecting("", "");
    return {Form::kCell, {}, rejects, cell, passes_if_missing};
  }

  // For a test that is NULL when the operand is.
  template <class F>
  [[nodiscard]] RowTest TestStrictly(const Expression& operand, F passing) const {
    if (!operand.has_column()) return {};
    const plan::Column& column = ColumnAt(operand.column());
    return TestCell(column, column.has_if_missing(), [&] { return passing(column); });
  }

  // Passes at least the rows for which the expression is `truth`.
  [[nodiscard]] RowTest Giving(const Expression& expression, bool truth) const {
    if (expression.has_column()) {
      return TestStrictly(expression, [&](const plan::Column& column) {
        return UsualBytesComparing(column, plan::EQUAL, int64_t{truth});
      });
    }
    const plan::Function function = expression.call().function();
    const auto& arguments = expression.call().arguments();
    switch (function) {
      case plan::NOT:
        return Giving(arguments[0], !truth);
      case plan::AND:
      case plan::OR: {
        std::vector<RowTest> members;
        for (const Expression& argument : arguments) members.push_back(Giving(argument, truth));
        return Join((function == plan::AND) == truth ? Form::kAllOf : Form::kAnyOf,
                    std::move(members));
      }
      case plan::IS_NULL:
        if (!truth) return TestStrictly(arguments[0], [](const plan::Column&) { return ""; });
        if (!arguments[0].has_column()) return {};
        return TestCell(ColumnAt(arguments[0].column()), true, [] { return patterns::kNever; });
      case plan::IN:
        return Comparing(arguments[0], truth ? plan::EQUAL : plan::NOT_EQUAL, arguments[1], truth);
      case plan::LIKE:
        return truth ? Comparing(arguments[0], function, arguments[1], true) : RowTest{};
      case plan::EQUAL:
      case plan::NOT_EQUAL:
      case plan::LESS:
      case plan::LESS_OR_EQUAL:
      case plan::GREATER:
      case plan::GREATER_OR_EQUAL: {
        const plan::Function comparison = truth ? function : Negated(function);
        return arguments[0].has_constant()
                   ? Comparing(arguments[1], Commuted(comparison), arguments[0], true)
                   : Comparing(arguments[0], comparison, arguments[1], true);
      }
      default:
        return {};
    }
  }

  // `operand <function> value`, for any of the constant's values, or else for all of them.
  [[nodiscard]] RowTest Comparing(const Expression& operand, plan::Function function,
                                  const Expression& constant, bool for_any) const {
    if (!constant.has_constant()) return {};
    const std::vector<Value> values = NonNullValues(constant);
    // Even NULL differs from all the values of an empty list.
    if (values.empty() || values.size() > (for_any ? kMaxListed : kMaxExcluded)) return {};
    return TestStrictly(operand, [&](const plan::Column& column) {
      std::vector<std::string> each;
      each.reserve(values.size());
      for (const Value& value : values) {
        each.push_back(function == plan::LIKE
                           ? UsualBytesLike(column, std::get<std::string_view>(value))
                           : UsualBytesComparing(column, function, value));
      }
      return for_any ? patterns::AnyAhead(each) : patterns::AllAhead(each);
    });
  }

  const plan::Mapping& mapping_;
};

void Measure(const RowTest& test, size_t& count, size_t& bytes) {
  if (test.members.empty()) ++count;
  bytes += test.rejects.size();
  for (const RowTest& member : test.members) Measure(member, count, bytes);
}

bool IsSmall(const RowTest& test) {
  size_t count = 0;
  size_t bytes = 0;
  Measure(test, count, bytes);
  return count <= kMaxPatterns && bytes <= kMaxPatternBytes;
}

}  // namespace

bool RowTest::MayPassWithoutCells() const {
  if (form == Form::kAllOf) return std::ranges::all_of(members, &RowTest::MayPassWithoutCells);
  if (form == Form::kAnyOf) return std::ranges::any_of(members, &RowTest::MayPassWithoutCells);
  return form == Form::kKey || passes_if_missing;
}

RowTest RowTestFor(const plan::Plan& plan) {
  const TestFinder finder(plan.mapping());
  // Leaving out the last conditions only lets more rows pass.
  for (int count = std::min(plan.conditions_size(), kMaxConditions); count > 0; --count) {
    RowTest test;
    for (int i = count; i-- > 0;) test = finder.Before(plan.conditions(i), std::move(test));
    if (IsSmall(test)) return test;
  }
  return {};
}

}  // namespace hbase_fdw
