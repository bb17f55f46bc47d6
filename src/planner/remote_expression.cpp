#include "planner/remote_expression.h"

#include <algorithm>

#include "pg/guard.h"
#include "pg/table_mapping.h"
#include "pg/types.h"
#include "planner/map_lookups.h"
#include "planner/row_independence.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;
// Protobuf's parsers refuse messages that nest 100 deep, and each call takes two levels.
constexpr int kMaxDepth = 40;
constexpr int kMaxSize = 10'000;

const char* WhyColumnIsLocal(Oid relation_id, const Var* column) noexcept {
  const List* options = GetForeignColumnOptions(relation_id, column->varattno);
  // The planner asks many times for each query, and a mapping is costly to load.
  if (!Options(options).Text("format") && KindOf(column->vartype) != Type::INTERVAL) return nullptr;
  return EnterCpp(
      [&] { return WhyOnlyLocal(LoadTableMapping(relation_id).Column(column->varattno).codec); });
}

}  // namespace

std::nullptr_t Translator::Refuse(const char* why) noexcept {
  refusal_ = why;
  return nullptr;
}

std::nullptr_t Translator::RefuseToRun(const char* what, const char* name) noexcept {
  return Refuse(psprintf("Regions do not run the %s %s.", what, name));
}

RemoteExpression* Translator::Translate(const void* expression) noexcept {
  check_stack_depth();
  const Node* node = As<Node>(expression);
  if (const auto of_names = TranslateNames(node)) return *of_names;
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
    case T_OpExpr:
      if (const auto lookup = MapLookup::Of(node); lookup && IsOwn(lookup->column)) {
        return TranslateLookup(*lookup);
      }
      return TranslateOperator(As<OpExpr>(node), kind);
    case T_FuncExpr:
      return TranslateFunction(As<FuncExpr>(node), kind);
    case T_RelabelType:
      return TranslateRelabeling(As<RelabelType>(node), kind);
    case T_CoerceViaIO:
      return TranslateCastByText(As<CoerceViaIO>(node), kind);
    case T_ScalarArrayOpExpr:
      return TranslateAnyOrAll(As<ScalarArrayOpExpr>(node));
    case T_RowCompareExpr:
      return TranslateRowComparison(As<RowCompareExpr>(node));
    case T_DistinctExpr:
      return TranslateDistinct(As<DistinctExpr>(node));
    case T_NullIfExpr:
      return TranslateNullIf(As<NullIfExpr>(node), kind);
    case T_MinMaxExpr:
      return TranslateExtreme(As<MinMaxExpr>(node), kind);
    case T_BoolExpr: {
      const auto* logic = As<BoolExpr>(node);
      if (logic->boolop == NOT_EXPR) return Not(Translate(linitial(logic->args)));
      return Call(logic->boolop == AND_EXPR ? plan::AND : plan::OR, {kind},
                  TranslateAll(logic->args));
    }
    case T_NullTest: {
      const auto* test = As<NullTest>(node);
      RemoteExpression* is_null = IsNull(Translate(test->arg));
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
    case T_CoerceToDomain:
      return RefuseToRun("cast to", format_type_be(exprType(node)));
    default:
      return Refuse("Regions do not run this sort of expression.");
  }
}

bool Translator::IsOwn(const Var* column) const {
  return column->varno == static_cast<int>(range_index_) && column->varattno > 0;
}

RemoteExpression* Translator::TranslateColumn(const Var* column, Kind kind) noexcept {
  if (!IsOwn(column)) return Refuse("Regions see only the table's own columns.");
  if (const char* why = WhyColumnIsLocal(relation_id_, column)) return Refuse(why);
  return Allocate(
      RemoteExpression{.form = Form::kColumn, .type = {kind}, .column = column->varattno});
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
  if (type == IS_UNKNOWN) return IsNull(value);
  if (type == IS_NOT_UNKNOWN) return Not(IsNull(value));
  const bool holds_if_true = type == IS_TRUE || type == IS_NOT_FALSE;
  const bool holds_if_null = type == IS_NOT_TRUE || type == IS_NOT_FALSE;
  return Test(plan::COALESCE, holds_if_true ? value : Not(value),
              Constant(makeBoolConst(holds_if_null, false), Type::BOOLEAN));
}

RemoteExpression* Translator::Call(plan::Function function, ValueType type,
                                   List* arguments) noexcept {
  RemoteExpression call{
      .form = Form::kCall, .type = type, .function = function, .arguments = arguments};
  for (const RemoteExpression* argument : Items<RemoteExpression>(arguments)) {
    if (argument == nullptr) return nullptr;
    if (argument->is_name && function != plan::IS_NULL && function != plan::UID_VERDICT) {
      return RefuseName();
    }
    call.size += argument->size;
    call.depth = std::max(call.depth, argument->depth + 1);
    if (call.size > kMaxSize || call.depth > kMaxDepth) {
      return Refuse(psprintf("Regions run expressions of up to %d parts, nested %d deep.", kMaxSize,
                             kMaxDepth));
    }
  }
  return Allocate(call);
}

RemoteExpression* Translator::Test(plan::Function function, RemoteExpression* left,
                                   RemoteExpression* right) noexcept {
  return Call(function, {Type::BOOLEAN}, list_make2(left, right));
}

RemoteExpression* Translator::Not(RemoteExpression* condition) noexcept {
  // Key ranges do not look beneath a NOT.
  if (condition != nullptr && condition->function == plan::NOT) return condition->Argument(0);
  return Call(plan::NOT, {Type::BOOLEAN}, list_make1(condition));
}

RemoteExpression* Translator::IsNull(RemoteExpression* value) noexcept {
  return Call(plan::IS_NULL, {Type::BOOLEAN}, list_make1(value));
}

RemoteExpression* Translator::Constant(const void* expression, Kind kind, Form form) noexcept {
  return Allocate(RemoteExpression{.form = form, .type = {kind}, .constant = As<Expr>(expression)});
}

List* Translator::TranslateAll(const List* expressions) noexcept {
  List* translated = NIL;
  for (const Node* expression : Items<Node>(expressions)) {
    translated = lappend(translated, Translate(expression));
    if (llast(translated) == nullptr) break;
  }
  return translated;
}

}  // namespace hbase_fdw
