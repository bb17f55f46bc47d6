// Translates PostgreSQL's expressions into those that regions can run.
//
// The planner translates to learn what can be shipped. The executor translates again, since a plan
// can hold only PostgreSQL's own nodes, and then fills in the constants.
#pragma once

#include <cstdint>

#include "core/value.h"
#include "pg/postgres.h"

namespace hbase_fdw {

struct RemoteExpression {
  enum class Form : uint8_t { kColumn, kConstant, kConstantArray, kCall };

  Form form;
  ValueType type;  // of the elements, for an array
  AttrNumber column = InvalidAttrNumber;
  Expr* constant = nullptr;  // row-independent
  plan::Function function = plan::FUNCTION_UNSPECIFIED;
  List* arguments = NIL;
  bool uses_session_zone = false;
  int size = 1;  // in nodes
  int depth = 1;

  [[nodiscard]] const RemoteExpression* Argument(int index) const {
    return Nth<RemoteExpression>(arguments, index);
  }
};

// The comparison that one of PostgreSQL's own operators makes, or FUNCTION_UNSPECIFIED.
plan::Function ComparisonOf(Oid operator_id) noexcept;

// Everything is allocated in the current memory context.
class Translator {
 public:
  // `range_index` is the one that the table's Vars carry.
  Translator(Oid relation_id, Index range_index)
      : relation_id_(relation_id), range_index_(range_index) {}

  // Null if the expression must run locally.
  RemoteExpression* Translate(const void* expression) noexcept;

  // As Translate, for a value that regions will also put in order.
  RemoteExpression* TranslateOrdered(const void* expression, Oid collation) noexcept;

  // Why the last translation failed, and any remedy, as sentences.
  [[nodiscard]] const char* refusal() const { return refusal_; }
  std::nullptr_t Refuse(const char* why) noexcept;

 private:
  RemoteExpression* TranslateNode(const Node* node, Kind kind) noexcept;
  RemoteExpression* TranslateColumn(const Var* column, Kind kind) noexcept;
  RemoteExpression* TranslateOperator(const OpExpr* call, Kind kind) noexcept;
  RemoteExpression* TranslateComparison(const OpExpr* call, plan::Function comparison) noexcept;
  RemoteExpression* TranslateList(const ScalarArrayOpExpr* call) noexcept;
  RemoteExpression* TranslateFunction(const FuncExpr* call, Kind kind) noexcept;
  RemoteExpression* TranslateCase(const CaseExpr* choice, Kind kind) noexcept;
  RemoteExpression* TranslateBooleanTest(const BooleanTest* test) noexcept;

  // Null if any of the arguments is.
  RemoteExpression* Call(plan::Function function, ValueType type, List* arguments) noexcept;
  RemoteExpression* Not(RemoteExpression* condition) noexcept;
  List* TranslateAll(const List* expressions) noexcept;
  bool EqualsBytewise(Oid collation) noexcept;
  bool OrdersBytewise(Oid collation, const RemoteExpression* value) noexcept;

  Oid relation_id_;
  Index range_index_;
  RemoteExpression* case_operand_ = nullptr;
  const char* refusal_ = nullptr;
};

}  // namespace hbase_fdw
