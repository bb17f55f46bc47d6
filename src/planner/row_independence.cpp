#include "planner/row_independence.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace hbase_fdw {
namespace {

// A CaseTestExpr stands for the operand of an enclosing node, which must be part of the expression.
bool DependsOnRow(const Node* node, bool has_operand) noexcept {
  switch (nodeTag(node)) {
    case T_Var:
    case T_PlaceHolderVar:
    case T_Aggref:
    case T_GroupingFunc:
    case T_WindowFunc:
    case T_SubPlan:
    case T_AlternativeSubPlan:
    case T_CurrentOfExpr:
      return true;
    case T_CaseTestExpr:
      return !has_operand;
    case T_CaseExpr:
    case T_ArrayCoerceExpr: {
      const Expr* operand =
          IsA(node, CaseExpr) ? As<CaseExpr>(node)->arg : As<ArrayCoerceExpr>(node)->arg;
      if (operand == nullptr) break;
      if (DependsOnRow(As<Node>(operand), has_operand)) return true;
      return AnyChild(node, [&](const Node* child) {
        return child != As<Node>(operand) && DependsOnRow(child, true);
      });
    }
    default:
      break;
  }
  return AnyChild(node, [&](const Node* child) { return DependsOnRow(child, has_operand); });
}

void CollectParts(Node* node, List** parts) noexcept {
  if (IsA(node, Const)) return;
  if (!IsA(node, List) && !IsA(node, TargetEntry) && IsRowIndependent(node)) {
    *parts = lappend(*parts, node);
    return;
  }
  AnyChild(node, [&](Node* child) {
    CollectParts(child, parts);
    return false;
  });
}

}  // namespace

bool IsRowIndependent(const void* expression) noexcept {
  Node* node = As<Node>(expression);
  return !DependsOnRow(node, false) && !expression_returns_set(node) &&
         !contain_volatile_functions(node);
}

Bitmapset* ExecutorParametersOf(const void* expression) noexcept {
  if (IsA(expression, Param) && As<Param>(expression)->paramkind == PARAM_EXEC) {
    return bms_make_singleton(As<Param>(expression)->paramid);
  }
  Bitmapset* parameters = nullptr;
  AnyChild(expression, [&](const Node* child) {
    parameters = bms_join(parameters, ExecutorParametersOf(child));
    return false;
  });
  return parameters;
}

List* RowIndependentParts(const void* expressions) noexcept {
  List* parts = NIL;
  if (expressions != nullptr) CollectParts(As<Node>(expressions), &parts);
  return parts;
}

}  // namespace hbase_fdw
