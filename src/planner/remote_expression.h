// Translates PostgreSQL's expressions into those that regions can run.
//
// The planner translates to learn what can be shipped. The executor translates again, since a plan
// can hold only PostgreSQL's own nodes, and then fills in the constants.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/value.h"
#include "pg/postgres.h"

namespace hbase_fdw {

struct NameTest;

struct RemoteExpression {
  enum class Form : uint8_t { kColumn, kConstant, kConstantArray, kCall };
  enum class Zone : uint8_t { kNone, kSession, kLastArgument };

  Form form;
  ValueType type;  // of the elements, for an array
  AttrNumber column = InvalidAttrNumber;
  const char* map_key = nullptr;  // if the value is one entry of that column's map
  Expr* constant = nullptr;       // row-independent
  plan::Function function = plan::FUNCTION_UNSPECIFIED;
  List* arguments = NIL;
  Zone zone = Zone::kNone;
  // An AND or OR of one test against a constant array, to be repeated for each of its elements.
  bool repeats_for_elements = false;
  // A column that regions know only by OpenTSDB's uids: a name, or as BYTEA all the tags. They can
  // only group by it, count it, test it for NULL, and give it to UID_VERDICT.
  bool is_name = false;
  const NameTest* name_test = nullptr;  // of a UID_VERDICT
  int size = 1;                         // in nodes
  int depth = 1;

  [[nodiscard]] RemoteExpression* Argument(int index) const {
    return Nth<RemoteExpression>(arguments, index);
  }
};
using Form = RemoteExpression::Form;

// Empty for a user's operator, whose name says nothing about what it does.
std::string_view BuiltInName(Oid operator_id) noexcept;

// The comparison that one of PostgreSQL's own operators makes, or FUNCTION_UNSPECIFIED.
plan::Function ComparisonOf(Oid operator_id) noexcept;

struct KnownFunction;
struct MapLookup;

// Everything is allocated in the current memory context.
class Translator {
 public:
  // `range_index` is the one that the table's Vars carry.
  Translator(Oid relation_id, Index range_index, bool has_policies)
      : relation_id_(relation_id), range_index_(range_index), has_policies_(has_policies) {}

  // Null if the expression must run locally.
  RemoteExpression* Translate(const void* expression) noexcept;

  // As Translate, for a value that regions will also put in order.
  RemoteExpression* TranslateOrdered(const void* expression, Oid collation) noexcept;

  // Why the last translation failed, and any remedy, as sentences.
  [[nodiscard]] const char* refusal() const { return refusal_; }
  std::nullptr_t Refuse(const char* why) noexcept;

 private:
  // A method that is given a translation that failed, and so is null, returns null.
  RemoteExpression* TranslateNode(const Node* node, Kind kind) noexcept;
  [[nodiscard]] bool IsOwn(const Var* column) const;
  RemoteExpression* TranslateColumn(const Var* column, Kind kind) noexcept;
  RemoteExpression* TranslateCase(const CaseExpr* choice, Kind kind) noexcept;
  RemoteExpression* TranslateBooleanTest(const BooleanTest* test) noexcept;
  List* TranslateAll(const List* expressions) noexcept;
  RemoteExpression* Call(plan::Function function, ValueType type, List* arguments) noexcept;
  RemoteExpression* Test(plan::Function function, RemoteExpression* left,
                         RemoteExpression* right) noexcept;
  RemoteExpression* Not(RemoteExpression* condition) noexcept;
  RemoteExpression* IsNull(RemoteExpression* value) noexcept;
  static RemoteExpression* Constant(
      const void* expression, Kind kind,
      RemoteExpression::Form form = RemoteExpression::Form::kConstant) noexcept;
  std::nullptr_t RefuseToRun(const char* what, const char* name) noexcept;

  // In remote_functions.cpp.
  RemoteExpression* TranslateOperator(const OpExpr* call, Kind kind) noexcept;
  RemoteExpression* TranslateFunction(const FuncExpr* call, Kind kind) noexcept;
  RemoteExpression* Apply(const KnownFunction& known, const List* arguments, Oid collation,
                          Kind kind) noexcept;

  // In remote_maps.cpp.
  RemoteExpression* TranslateLookup(const MapLookup& lookup) noexcept;
  RemoteExpression* JoinEntryTests(const MapLookup& lookup, List* tests) noexcept;
  RemoteExpression* Holds(RemoteExpression* entry, Datum object) noexcept;

  // In remote_names.cpp. Nothing if the node is not about OpenTSDB's names.
  std::optional<RemoteExpression*> TranslateNames(const Node* node) noexcept;
  RemoteExpression* TranslateNameTest(const Node* node) noexcept;
  RemoteExpression* TranslateTagsLookup(const MapLookup& lookup) noexcept;
  std::nullptr_t RefuseName() noexcept;

  // In remote_casts.cpp.
  RemoteExpression* TranslateRelabeling(const RelabelType* cast, Kind kind) noexcept;
  RemoteExpression* TranslateCastFunction(const FuncExpr* cast, Kind kind) noexcept;
  RemoteExpression* TranslateCastByText(const CoerceViaIO* cast, Kind kind) noexcept;
  RemoteExpression* Cast(RemoteExpression* value, ValueType type) noexcept;
  RemoteExpression* WidenTime(RemoteExpression* value, Kind other) noexcept;

  // In remote_comparisons.cpp.
  static bool IsComparisonOrLike(Oid operator_id) noexcept;
  RemoteExpression* TranslateComparison(const OpExpr* call) noexcept;
  RemoteExpression* TranslateAnyOrAll(const ScalarArrayOpExpr* call) noexcept;
  RemoteExpression* TranslateRowComparison(const RowCompareExpr* rows) noexcept;
  RemoteExpression* TranslateDistinct(const DistinctExpr* test) noexcept;
  RemoteExpression* TranslateNullIf(const NullIfExpr* call, Kind kind) noexcept;
  RemoteExpression* TranslateExtreme(const MinMaxExpr* call, Kind kind) noexcept;
  RemoteExpression* Compare(Oid operator_id, Oid collation, RemoteExpression* left,
                            RemoteExpression* right) noexcept;
  RemoteExpression* CompareWithEach(const ScalarArrayOpExpr* call, RemoteExpression* value,
                                    const ArrayExpr* array) noexcept;
  RemoteExpression* Lower(RemoteExpression* text, Oid collation) noexcept;

  // In remote_collations.cpp. Each refuses if its answer is no.
  bool IsDetermined(Oid collation) noexcept;
  bool EqualsBytewise(Oid collation) noexcept;
  bool OrdersBytewise(Oid collation, const RemoteExpression* value) noexcept;
  bool FoldsAsciiAsUsual(Oid collation) noexcept;

  Oid relation_id_;
  Index range_index_;
  bool has_policies_;
  std::optional<bool> has_series_;
  const Node* tested_name_ = nullptr;  // while a NameTest is translated as text
  RemoteExpression* case_operand_ = nullptr;
  const char* refusal_ = nullptr;
};

}  // namespace hbase_fdw
