// Comparisons and LIKE, and all that SQL builds on them. Most of that is rewritten with AND, OR and
// CASE, so that regions and key ranges need to know only the plain forms.
#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "pg/types.h"
#include "pg/versions.h"
#include "planner/remote_expression.h"
#include "planner/row_independence.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;
struct Comparison {
  std::string_view name;
  plan::Function function = plan::FUNCTION_UNSPECIFIED;
  bool is_negated = false;
  bool ignores_case = false;
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {"=", plan::EQUAL},
    {"<>", plan::NOT_EQUAL},
    {"<", plan::LESS},
    {"<=", plan::LESS_OR_EQUAL},
    {">", plan::GREATER},
    {">=", plan::GREATER_OR_EQUAL},
    {.name = "~~", .function = plan::LIKE},
    {.name = "!~~", .function = plan::LIKE, .is_negated = true},
    {.name = "~~*", .function = plan::LIKE, .ignores_case = true},
    {.name = "!~~*", .function = plan::LIKE, .is_negated = true, .ignores_case = true},
});

Comparison FindComparison(Oid operator_id) noexcept {
  const auto* found = std::ranges::find(kComparisons, BuiltInName(operator_id), &Comparison::name);
  return found == kComparisons.end() ? Comparison{} : *found;
}

bool IsConstantWithValue(const RemoteExpression* expression) {
  const Expr* constant = expression->constant;
  return constant != nullptr && IsA(constant, Const) && !As<Const>(constant)->constisnull;
}

Expr* CallLower(void* text, Oid collation) noexcept {
  return As<Expr>(makeFuncExpr(F_LOWER_TEXT, TEXTOID, list_make1(text), collation, collation,
                               COERCE_EXPLICIT_CALL));
}

Expr* CallLowerOnElements(Expr* array, Oid collation) noexcept {
  CaseTestExpr* element = makeNode(CaseTestExpr);
  element->typeId = TEXTOID;
  element->typeMod = -1;
  ArrayCoerceExpr* mapping = makeNode(ArrayCoerceExpr);
  mapping->arg = array;
  mapping->elemexpr = CallLower(element, collation);
  mapping->resulttype = TEXTARRAYOID;
  mapping->resulttypmod = -1;
  return As<Expr>(mapping);
}

}  // namespace

plan::Function ComparisonOf(Oid operator_id) noexcept {
  const plan::Function function = FindComparison(operator_id).function;
  return function == plan::LIKE ? plan::FUNCTION_UNSPECIFIED : function;
}

bool Translator::IsComparisonOrLike(Oid operator_id) noexcept {
  return FindComparison(operator_id).function != plan::FUNCTION_UNSPECIFIED;
}

RemoteExpression* Translator::TranslateComparison(const OpExpr* call) noexcept {
  RemoteExpression* left = Translate(linitial(call->args));
  if (left == nullptr) return nullptr;
  return Compare(call->opno, call->inputcollid, left, Translate(lsecond(call->args)));
}

RemoteExpression* Translator::Compare(Oid operator_id, Oid collation, RemoteExpression* left,
                                      RemoteExpression* right) noexcept {
  if (left == nullptr || right == nullptr) return nullptr;
  const Comparison comparison = FindComparison(operator_id);
  const plan::Function function = comparison.function;
  const Kind a = left->type.kind;
  const Kind b = right->type.kind;
  const bool types_fit = AreOneFamily(a, b) || (IsDateOrTimestamp(a) && IsDateOrTimestamp(b)) ||
                         (function == plan::LIKE && IsText(a));
  if (!function || !types_fit) {
    return RefuseToRun("operator", format_operator(operator_id));
  }
  if (function == plan::EQUAL || function == plan::NOT_EQUAL || function == plan::LIKE) {
    if (IsText(a) && !EqualsBytewise(collation)) return nullptr;
  } else if (!OrdersBytewise(collation, left->form == Form::kConstant ? right : left)) {
    return nullptr;
  }
  if (comparison.ignores_case && !FoldsAsciiAsUsual(collation)) return nullptr;
  RemoteExpression* test = comparison.ignores_case
                               ? Test(function, Lower(left, collation), Lower(right, collation))
                               : Test(function, WidenTime(left, b), WidenTime(right, a));
  return comparison.is_negated ? Not(test) : test;
}

// PostgreSQL lowers the constants, so a pattern need not be ASCII.
RemoteExpression* Translator::Lower(RemoteExpression* text, Oid collation) noexcept {
  if (text->constant == nullptr) return Call(plan::LOWER, {Type::TEXT}, list_make1(text));
  return Constant(text->form == Form::kConstantArray
                      ? CallLowerOnElements(text->constant, collation)
                      : CallLower(text->constant, collation),
                  Type::TEXT, text->form);
}

RemoteExpression* Translator::TranslateAnyOrAll(const ScalarArrayOpExpr* call) noexcept {
  RemoteExpression* value = Translate(linitial(call->args));
  if (value == nullptr) return nullptr;
  const Node* array = Nth<Node>(call->args, 1);
  if (!IsRowIndependent(array)) {
    if (IsA(array, ArrayExpr)) return CompareWithEach(call, value, As<ArrayExpr>(array));
    return RefuseToRun("expression of type", format_type_be(exprType(array)));
  }
  const Kind element = KindOf(get_base_element_type(exprType(array)));
  if (element == Type::KIND_UNSPECIFIED)
    return RefuseToRun("operator", format_operator(call->opno));
  RemoteExpression* test =
      Compare(call->opno, call->inputcollid, value, Constant(array, element, Form::kConstantArray));
  if (test == nullptr) return nullptr;
  if (test->function == (call->useOr ? plan::EQUAL : plan::NOT_EQUAL)) {
    test->function = plan::IN;
    return call->useOr ? test : Not(test);
  }
  // NOT LIKE ANY is the negation of LIKE ALL.
  const bool is_negated = test->function == plan::NOT;
  RemoteExpression* each = Call(call->useOr != is_negated ? plan::OR : plan::AND, {Type::BOOLEAN},
                                list_make1(is_negated ? test->Argument(0) : test));
  if (each != nullptr) each->repeats_for_elements = true;
  return is_negated ? Not(each) : each;
}

RemoteExpression* Translator::CompareWithEach(const ScalarArrayOpExpr* call,
                                              RemoteExpression* value,
                                              const ArrayExpr* array) noexcept {
  List* tests = NIL;
  for (const Expr* expression : Items<Expr>(array->elements)) {
    RemoteExpression* element = Translate(expression);
    if (element == nullptr) return nullptr;
    // AND and OR stop early, and could miss an error that building the array would raise.
    if (element->form != Form::kColumn && !IsA(expression, Const)) {
      return Refuse("Regions run ANY and ALL only on an array of plain columns and constants.");
    }
    tests = lappend(tests, Compare(call->opno, call->inputcollid, value, element));
  }
  return Call(call->useOr ? plan::OR : plan::AND, {Type::BOOLEAN}, tests);
}

// (a, b) <= (x, y) is a < x OR (a = x AND b <= y).
RemoteExpression* Translator::TranslateRowComparison(const RowCompareExpr* rows) noexcept {
  const bool is_less = IsLessOrAtMost(rows);
  RemoteExpression* rest = nullptr;
  for (int i = list_length(rows->opnos) - 1; i >= 0; --i) {
    RemoteExpression* pair =
        Compare(list_nth_oid(rows->opnos, i), list_nth_oid(rows->inputcollids, i),
                Translate(list_nth(rows->largs, i)), Translate(list_nth(rows->rargs, i)));
    if (pair == nullptr) return nullptr;
    const auto compare = [&](plan::Function function) {
      return Call(function, {Type::BOOLEAN}, pair->arguments);
    };
    rest = rest == nullptr ? pair
                           : Test(plan::OR, compare(is_less ? plan::LESS : plan::GREATER),
                                  Test(plan::AND, compare(plan::EQUAL), rest));
    if (rest == nullptr) return nullptr;
  }
  return rest;
}

RemoteExpression* Translator::TranslateDistinct(const DistinctExpr* test) noexcept {
  RemoteExpression* equal = TranslateComparison(test);
  if (equal == nullptr) return nullptr;
  RemoteExpression* left = equal->Argument(0);
  RemoteExpression* right = equal->Argument(1);
  if (IsConstantWithValue(left)) std::swap(left, right);
  // This form can make a key range.
  if (IsConstantWithValue(right)) return Not(Test(plan::AND, equal, Not(IsNull(left))));
  return Not(Test(plan::COALESCE, equal, Test(plan::AND, IsNull(left), IsNull(right))));
}

RemoteExpression* Translator::TranslateNullIf(const NullIfExpr* call, Kind kind) noexcept {
  RemoteExpression* value = Translate(linitial(call->args));
  if (value == nullptr) return nullptr;
  RemoteExpression* equal =
      Compare(call->opno, call->inputcollid, value, Translate(lsecond(call->args)));
  RemoteExpression* null = Constant(makeNullConst(call->opresulttype, -1, call->opcollid), kind);
  return Call(plan::CASE, {kind}, list_make3(equal, null, value));
}

RemoteExpression* Translator::TranslateExtreme(const MinMaxExpr* call, Kind kind) noexcept {
  RemoteExpression* extreme = Call(call->op == IS_GREATEST ? plan::GREATEST : plan::LEAST, {kind},
                                   TranslateAll(call->args));
  return extreme && OrdersBytewise(call->inputcollid, extreme) ? extreme : nullptr;
}

}  // namespace hbase_fdw
