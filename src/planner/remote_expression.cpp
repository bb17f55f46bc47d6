#include "planner/remote_expression.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "pg/types.h"
#include "planner/row_independence.h"

extern "C" {
#include <access/transam.h>
#include <parser/parse_coerce.h>
#include <utils/fmgroids.h>
#include <utils/pg_locale.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;
using Form = RemoteExpression::Form;

// Protobuf's parsers refuse messages that nest 100 deep, and each call takes two levels.
constexpr int kMaxDepth = 40;
constexpr int kMaxSize = 10'000;

struct NamedOperator {
  std::string_view name;
  plan::Function function;
};

constexpr auto kComparisons = std::to_array<NamedOperator>({
    {"=", plan::EQUAL},
    {"<>", plan::NOT_EQUAL},
    {"<", plan::LESS},
    {"<=", plan::LESS_OR_EQUAL},
    {">", plan::GREATER},
    {">=", plan::GREATER_OR_EQUAL},
});

constexpr auto kArithmetic = std::to_array<NamedOperator>({
    {"+", plan::ADD},
    {"-", plan::SUBTRACT},
    {"*", plan::MULTIPLY},
    {"/", plan::DIVIDE},
    {"%", plan::MODULO},
});

struct KnownFunction {
  Oid id;
  plan::Function function;
  int constant_argument;  // one that must be row-independent, or -1
};

constexpr auto kFunctions = std::to_array<KnownFunction>({
    {F_DATE_TRUNC_TEXT_TIMESTAMP, plan::DATE_TRUNC, 0},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ, plan::DATE_TRUNC, 0},
});

bool IsBuiltIn(Oid id) { return id < FirstGenbkiObjectId; }

// Empty for a user's operator, whose name says nothing about what it does.
std::string_view BuiltInName(Oid operator_id) noexcept {
  return IsBuiltIn(operator_id) ? get_opname(operator_id) : "";
}

plan::Function Named(std::span<const NamedOperator> operators, std::string_view name) {
  const auto found = std::ranges::find(operators, name, &NamedOperator::name);
  return found == operators.end() ? plan::FUNCTION_UNSPECIFIED : found->function;
}

bool AreOneFamily(Kind a, Kind b) {
  return a == b || (IsInteger(a) && IsInteger(b)) || (IsFloat(a) && IsFloat(b));
}

bool CanCast(Kind from, Kind to) {
  return (IsNumber(from) && IsNumber(to)) || (IsDateOrTimestamp(from) && IsDateOrTimestamp(to)) ||
         (from == Type::BOOLEAN && to == Type::INT4) ||
         (from == Type::INT4 && to == Type::BOOLEAN) || (from == Type::CHAR && to == Type::TEXT);
}

Kind KindOfExpression(const void* expression) noexcept {
  return KindOf(exprType(As<Node>(expression)));
}

RemoteExpression* Constant(const void* expression, Kind kind,
                           Form form = Form::kConstant) noexcept {
  return Allocate(RemoteExpression{.form = form, .type = {kind}, .constant = As<Expr>(expression)});
}

const char* NotInRegions(const char* what, const char* name) noexcept {
  return psprintf("Regions do not run the %s %s.", what, name);
}

// PostgreSQL compares a date with a timestamp, or either with a timestamptz, as the latter.
List* WidenTimes(List* operands) noexcept {
  Node* left = Nth<Node>(operands, 0);
  Node* right = Nth<Node>(operands, 1);
  const Kind left_kind = KindOfExpression(left);
  const Kind right_kind = KindOfExpression(right);
  if (left_kind == right_kind || !IsDateOrTimestamp(left_kind) || !IsDateOrTimestamp(right_kind)) {
    return operands;
  }
  const Oid wider = left_kind == Type::TIMESTAMPTZ || right_kind == Type::TIMESTAMPTZ
                        ? TIMESTAMPTZOID
                        : TIMESTAMPOID;
  const auto widen = [&](Node* operand) {
    return coerce_to_target_type(nullptr, operand, exprType(operand), wider, -1, COERCION_EXPLICIT,
                                 COERCE_EXPLICIT_CAST, -1);
  };
  return list_make2(widen(left), widen(right));
}

}  // namespace

plan::Function ComparisonOf(Oid operator_id) noexcept {
  return Named(kComparisons, BuiltInName(operator_id));
}

std::nullptr_t Translator::Refuse(const char* why) noexcept {
  refusal_ = why;
  return nullptr;
}

RemoteExpression* Translator::Translate(const void* expression) noexcept {
  check_stack_depth();
  const Node* node = As<Node>(expression);
  const Kind kind = KindOfExpression(node);
  if (kind == Type::KIND_UNSPECIFIED) {
    return Refuse(
        psprintf("Regions do not work with the type %s.", format_type_be(exprType(node))));
  }
  return IsRowIndependent(node) ? Constant(node, kind) : TranslateNode(node, kind);
}

RemoteExpression* Translator::TranslateOrdered(const void* expression, Oid collation) noexcept {
  RemoteExpression* value = Translate(expression);
  return value && OrdersBytewise(collation, value) ? value : nullptr;
}

RemoteExpression* Translator::TranslateNode(const Node* node, Kind kind) noexcept {
  switch (nodeTag(node)) {
    case T_Var:
      return TranslateColumn(As<Var>(node), kind);
    case T_RelabelType: {
      const Expr* value = As<RelabelType>(node)->arg;
      if (KindOfExpression(value) == kind) return Translate(value);
      return Refuse(NotInRegions("cast to", format_type_be(exprType(node))));
    }
    case T_OpExpr:
      return TranslateOperator(As<OpExpr>(node), kind);
    case T_ScalarArrayOpExpr:
      return TranslateList(As<ScalarArrayOpExpr>(node));
    case T_FuncExpr:
      return TranslateFunction(As<FuncExpr>(node), kind);
    case T_BoolExpr: {
      const BoolExprType logic = As<BoolExpr>(node)->boolop;
      const auto connective = logic == AND_EXPR ? plan::AND : plan::OR;
      return Call(logic == NOT_EXPR ? plan::NOT : connective, {kind},
                  TranslateAll(As<BoolExpr>(node)->args));
    }
    case T_NullTest: {
      const auto* test = As<NullTest>(node);
      RemoteExpression* is_null = Call(plan::IS_NULL, {kind}, list_make1(Translate(test->arg)));
      return test->nulltesttype == IS_NULL ? is_null : Not(is_null);
    }
    case T_BooleanTest:
      return TranslateBooleanTest(As<BooleanTest>(node));
    case T_CaseExpr:
      return TranslateCase(As<CaseExpr>(node), kind);
    case T_CaseTestExpr:
      return case_operand_;
    case T_CoalesceExpr:
      return Call(plan::COALESCE, {kind}, TranslateAll(As<CoalesceExpr>(node)->args));
    case T_SubPlan:
    case T_AlternativeSubPlan:
      return Refuse("Regions do not run subqueries. Try = ANY(ARRAY(SELECT ...)) instead of IN.");
    case T_CoerceViaIO:
    case T_CoerceToDomain:
      return Refuse(NotInRegions("cast to", format_type_be(exprType(node))));
    default:
      return Refuse("Regions do not run this sort of expression.");
  }
}

RemoteExpression* Translator::TranslateColumn(const Var* column, Kind kind) noexcept {
  if (column->varno != static_cast<int>(range_index_) || column->varattno <= 0) {
    return Refuse("Regions see only the table's own columns.");
  }
  return Allocate(
      RemoteExpression{.form = Form::kColumn, .type = {kind}, .column = column->varattno});
}

RemoteExpression* Translator::TranslateOperator(const OpExpr* call, Kind kind) noexcept {
  const std::string_view name = BuiltInName(call->opno);
  if (const auto comparison = Named(kComparisons, name)) {
    return TranslateComparison(call, comparison);
  }
  const Node* last = As<Node>(llast(call->args));
  if ((name == "~~" || name == "!~~") && IsRowIndependent(last)) {
    if (!EqualsBytewise(call->inputcollid)) return nullptr;
    RemoteExpression* like = Call(plan::LIKE, {kind}, TranslateAll(call->args));
    return name == "~~" ? like : Not(like);
  }
  const plan::Function arithmetic = Named(kArithmetic, name);
  if (arithmetic && IsNumber(kind) && AreOneFamily(kind, KindOfExpression(linitial(call->args))) &&
      AreOneFamily(kind, KindOfExpression(last))) {
    if (list_length(call->args) == 2) return Call(arithmetic, {kind}, TranslateAll(call->args));
    if (arithmetic == plan::ADD) return Translate(last);
    return Call(plan::NEGATE, {kind}, TranslateAll(call->args));
  }
  return Refuse(NotInRegions("operator", format_operator(call->opno)));
}

RemoteExpression* Translator::TranslateComparison(const OpExpr* call,
                                                  plan::Function comparison) noexcept {
  RemoteExpression* result =
      Call(comparison, {Type::BOOLEAN}, TranslateAll(WidenTimes(call->args)));
  if (result == nullptr) return nullptr;
  if (!AreOneFamily(result->Argument(0)->type.kind, result->Argument(1)->type.kind)) {
    return Refuse(NotInRegions("operator", format_operator(call->opno)));
  }
  if (comparison == plan::EQUAL || comparison == plan::NOT_EQUAL) {
    return EqualsBytewise(call->inputcollid) ? result : nullptr;
  }
  const int varying = result->Argument(0)->form == Form::kConstant ? 1 : 0;
  return OrdersBytewise(call->inputcollid, result->Argument(varying)) ? result : nullptr;
}

RemoteExpression* Translator::TranslateList(const ScalarArrayOpExpr* call) noexcept {
  RemoteExpression* value = Translate(linitial(call->args));
  if (value == nullptr || !EqualsBytewise(call->inputcollid)) return nullptr;
  const Node* array = Nth<Node>(call->args, 1);
  const Kind element = KindOf(get_base_element_type(exprType(array)));
  if (ComparisonOf(call->opno) != (call->useOr ? plan::EQUAL : plan::NOT_EQUAL) ||
      !AreOneFamily(value->type.kind, element) || !IsRowIndependent(array)) {
    return Refuse("Regions run ANY and ALL only as IN or NOT IN, on constants of the same type.");
  }
  RemoteExpression* in = Call(plan::IN, {Type::BOOLEAN},
                              list_make2(value, Constant(array, element, Form::kConstantArray)));
  return call->useOr ? in : Not(in);
}

RemoteExpression* Translator::TranslateFunction(const FuncExpr* call, Kind kind) noexcept {
  const bool is_cast =
      call->funcformat == COERCE_EXPLICIT_CAST || call->funcformat == COERCE_IMPLICIT_CAST;
  if (is_cast && IsBuiltIn(call->funcid) && CanCast(KindOfExpression(linitial(call->args)), kind)) {
    const int32 modifier = IsText(kind) ? -1 : exprTypmod(As<Node>(call));
    RemoteExpression* cast =
        Call(plan::CAST, BaseValueType(call->funcresulttype, modifier).value_or(ValueType{kind}),
             list_make1(Translate(linitial(call->args))));
    if (cast == nullptr) return nullptr;
    cast->uses_session_zone =
        (kind == Type::TIMESTAMPTZ) != (cast->Argument(0)->type.kind == Type::TIMESTAMPTZ);
    return cast;
  }
  const auto* known = std::ranges::find(kFunctions, call->funcid, &KnownFunction::id);
  if (known == kFunctions.end()) {
    return Refuse(NotInRegions("function", format_procedure(call->funcid)));
  }
  if (known->constant_argument >= 0 &&
      !IsRowIndependent(list_nth(call->args, known->constant_argument))) {
    return Refuse(psprintf("Regions run %s only if argument %d is the same for every row.",
                           get_func_name(call->funcid), known->constant_argument + 1));
  }
  RemoteExpression* result = Call(known->function, {kind}, TranslateAll(call->args));
  if (result != nullptr) result->uses_session_zone = kind == Type::TIMESTAMPTZ;
  return result;
}

RemoteExpression* Translator::TranslateCase(const CaseExpr* choice, Kind kind) noexcept {
  RemoteExpression* const outer_operand = case_operand_;
  if (choice->arg != nullptr) {
    case_operand_ = Translate(choice->arg);
    if (case_operand_ == nullptr) {
      case_operand_ = outer_operand;
      return nullptr;
    }
  }
  List* arguments = NIL;
  for (const CaseWhen* branch : Items<CaseWhen>(choice->args)) {
    arguments = lappend(lappend(arguments, branch->expr), branch->result);
  }
  arguments = TranslateAll(lappend(arguments, choice->defresult));
  case_operand_ = outer_operand;
  return Call(plan::CASE, {kind}, arguments);
}

RemoteExpression* Translator::TranslateBooleanTest(const BooleanTest* test) noexcept {
  const BoolTestType type = test->booltesttype;
  RemoteExpression* value = Translate(test->arg);
  if (type == IS_UNKNOWN || type == IS_NOT_UNKNOWN) {
    RemoteExpression* is_null = Call(plan::IS_NULL, {Type::BOOLEAN}, list_make1(value));
    return type == IS_UNKNOWN ? is_null : Not(is_null);
  }
  const bool holds_if_true = type == IS_TRUE || type == IS_NOT_FALSE;
  const bool holds_if_null = type == IS_NOT_TRUE || type == IS_NOT_FALSE;
  return Call(plan::COALESCE, {Type::BOOLEAN},
              list_make2(holds_if_true ? value : Not(value),
                         Constant(makeBoolConst(holds_if_null, false), Type::BOOLEAN)));
}

RemoteExpression* Translator::Call(plan::Function function, ValueType type,
                                   List* arguments) noexcept {
  RemoteExpression call{
      .form = Form::kCall, .type = type, .function = function, .arguments = arguments};
  for (const RemoteExpression* argument : Items<RemoteExpression>(arguments)) {
    if (argument == nullptr) return nullptr;
    call.size += argument->size;
    call.depth = std::max(call.depth, argument->depth + 1);
    if (call.size > kMaxSize || call.depth > kMaxDepth) {
      return Refuse(psprintf("Regions run expressions of up to %d parts, nested %d deep.", kMaxSize,
                             kMaxDepth));
    }
  }
  return Allocate(call);
}

RemoteExpression* Translator::Not(RemoteExpression* condition) noexcept {
  return Call(plan::NOT, {Type::BOOLEAN}, list_make1(condition));
}

List* Translator::TranslateAll(const List* expressions) noexcept {
  List* translated = NIL;
  for (const Node* expression : Items<Node>(expressions)) {
    translated = lappend(translated, Translate(expression));
    if (llast(translated) == nullptr) break;
  }
  return translated;
}

bool Translator::EqualsBytewise(Oid collation) noexcept {
  if (!OidIsValid(collation) || get_collation_isdeterministic(collation)) return true;
  Refuse(psprintf("Regions cannot compare text under the nondeterministic collation \"%s\".",
                  get_collation_name(collation)));
  return false;
}

bool Translator::OrdersBytewise(Oid collation, const RemoteExpression* value) noexcept {
  if (!IsText(value->type.kind) || lc_collate_is_c(collation)) return true;
  const char* remedy = "add COLLATE \"C\" to the expression";
  if (value->form == Form::kColumn) {
    Oid type = InvalidOid;
    int32 modifier = -1;
    Oid declared_collation = InvalidOid;
    get_atttypetypmodcoll(relation_id_, value->column, &type, &modifier, &declared_collation);
    remedy = psprintf("%s, or run ALTER FOREIGN TABLE %s ALTER %s TYPE %s COLLATE \"C\"", remedy,
                      DatumGetCString(DirectFunctionCall1(regclassout, relation_id_)),
                      quote_identifier(get_attname(relation_id_, value->column, false)),
                      format_type_with_typemod(type, modifier));
  }
  Refuse(psprintf("Regions order text only by its bytes. If that order will do, %s.", remedy));
  return false;
}

}  // namespace hbase_fdw
