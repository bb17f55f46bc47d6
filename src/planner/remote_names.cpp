// OpenTSDB's metrics and tags, which regions know only as uids.
#include "pg/column_source.h"
#include "pg/guard.h"
#include "planner/map_lookups.h"
#include "planner/name_test.h"
#include "planner/remote_expression.h"
#include "planner/row_independence.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <catalog/pg_operator.h>
#include <catalog/pg_proc.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/clauses.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/jsonb.h>
#include <utils/lsyscache.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;
constexpr Oid kFieldAsTextOperator = 3477;  // jsonb ->> text, which the headers do not name

bool HasSeries(Oid relation_id) noexcept {
  const Options options(GetForeignTable(relation_id)->options);
  return EnterCpp([&] {
    return LayoutOf(options) == Layout::kOpenTsdb && ContentOf(options) != Content::kUids;
  });
}

// Tells what the expressions of one table say of its names.
class Names {
 public:
  Names(Oid relation_id, Index range_index)
      : relation_id_(relation_id), range_index_(range_index) {}

  // Nothing unless it is one of the table's columns.
  [[nodiscard]] std::optional<Source> SourceOf(const void* node) const noexcept {
    const Var* column = As<Var>(node);
    if (!IsA(node, Var) || column->varno != static_cast<int>(range_index_) ||
        column->varattno <= 0) {
      return std::nullopt;
    }
    const char* name = get_attname(relation_id_, column->varattno, false);
    const Options own(GetForeignColumnOptions(relation_id_, column->varattno));
    const Options table(GetForeignTable(relation_id_)->options);
    return EnterCpp([&] { return SeriesSourceOf(name, own, ContentOf(table)).source; });
  }

  [[nodiscard]] std::optional<MapLookup> TagsLookup(const Node* node) const noexcept {
    const std::optional<MapLookup> lookup = MapLookup::Of(node);
    return lookup && SourceOf(lookup->column) == Source::kTags ? lookup : std::nullopt;
  }

  [[nodiscard]] bool IsName(const Node* node) const noexcept {
    if (const auto lookup = TagsLookup(node)) return lookup->function == F_JSONB_OBJECT_FIELD_TEXT;
    const std::optional<Source> source = SourceOf(node);
    return source == Source::kMetric || source == Source::kTag;
  }

  // Fills in the test's name and constants. Returns false if the expression depends on anything
  // else, or could do or reveal something when it is run on names that are in none of the rows.
  bool Collect(const Node* node, NameTest& test) const noexcept {
    check_stack_depth();
    if (IsName(node)) {
      if (test.name == nullptr) test.name = node;
      return equal(test.name, node);
    }
    if (IsA(node, Const)) return true;
    if (!IsA(node, List) && !IsA(node, CaseWhen) && IsRowIndependent(node)) {
      test.constants = lappend(test.constants, As<Node>(node));
      return true;
    }
    const auto is_unfit = [](Oid function, void* /*context*/) {
      return function >= FirstGenbkiObjectId || func_volatile(function) != PROVOLATILE_IMMUTABLE;
    };
    return IsPlain(node) && !check_functions_in_node(As<Node>(node), is_unfit, nullptr) &&
           !AnyChild(node, [&](const Node* child) { return !Collect(child, test); });
  }

 private:
  static bool IsPlain(const Node* node) {
    constexpr std::array kTags = {T_List,       T_OpExpr,      T_FuncExpr,     T_ScalarArrayOpExpr,
                                  T_BoolExpr,   T_NullTest,    T_BooleanTest,  T_DistinctExpr,
                                  T_NullIfExpr, T_RelabelType, T_CoerceViaIO,  T_CoalesceExpr,
                                  T_CaseWhen,   T_CaseExpr,    T_CaseTestExpr, T_ArrayExpr,
                                  T_MinMaxExpr};
    return std::ranges::count(kTags, nodeTag(node)) != 0;
  }

  Oid relation_id_;
  Index range_index_;
};

// Whether a CaseTestExpr in it stands for the operand of a CASE around it.
bool NeedsOuterCase(const Node* node) noexcept {
  if (IsA(node, CaseTestExpr)) return true;
  if (IsA(node, CaseExpr) && As<CaseExpr>(node)->arg != nullptr) {
    return NeedsOuterCase(As<Node>(As<CaseExpr>(node)->arg));
  }
  return AnyChild(node, NeedsOuterCase);
}

Expr* Text(std::string_view characters) noexcept {
  const text* value =
      cstring_to_text_with_len(characters.data(), static_cast<int>(characters.size()));
  return As<Expr>(
      makeConst(TEXTOID, -1, C_COLLATION_OID, -1, PointerGetDatum(value), false, false));
}

Expr* NewOperation(Oid operator_id, Oid type, Expr* left, Expr* right) noexcept {
  auto* call =
      As<OpExpr>(make_opclause(operator_id, type, false, left, right,
                               type == TEXTOID ? C_COLLATION_OID : InvalidOid, C_COLLATION_OID));
  set_opfuncid(call);
  return As<Expr>(call);
}

}  // namespace

std::nullptr_t Translator::RefuseName() noexcept {
  return Refuse(
      "Regions know OpenTSDB's names only as uids. They can group by a name, and test one at a "
      "time with PostgreSQL's own immutable functions, which under row security must be "
      "leakproof.");
}

std::optional<RemoteExpression*> Translator::TranslateNames(const Node* node) noexcept {
  if (tested_name_ != nullptr) {
    if (!equal(node, tested_name_)) return std::nullopt;
    return Allocate(RemoteExpression{.form = Form::kColumn, .type = {Type::TEXT}});
  }
  if (!has_series_) has_series_ = HasSeries(relation_id_);
  if (has_series_ == false) return std::nullopt;
  const Names names(relation_id_, range_index_);
  if (const std::optional<MapLookup> lookup = names.TagsLookup(node))
    return TranslateTagsLookup(*lookup);
  const std::optional<Source> source = names.SourceOf(node);
  if (source >= Source::kEndTime) return Refuse("Regions do not read annotations.");
  if (names.IsName(node) || source == Source::kTags) {
    return Allocate(RemoteExpression{.form = Form::kColumn,
                                     .type = {source == Source::kTags ? Type::BYTEA : Type::TEXT},
                                     .column = As<Var>(node)->varattno,
                                     .is_name = true});
  }
  // Whether a tag is there needs no name.
  const bool is_null_test = IsA(node, NullTest) && names.IsName(As<Node>(As<NullTest>(node)->arg));
  RemoteExpression* test =
      exprType(node) == BOOLOID && !is_null_test ? TranslateNameTest(node) : nullptr;
  return test != nullptr ? std::optional(test) : std::nullopt;
}

RemoteExpression* Translator::TranslateNameTest(const Node* node) noexcept {
  const Names names(relation_id_, range_index_);
  NameTest test{node, nullptr, false, NIL, nullptr};
  if (!names.Collect(node, test) || test.name == nullptr || NeedsOuterCase(node)) return nullptr;
  // It would be run on the names of rows that a policy hides.
  if (has_policies_ && contain_leaked_vars(As<Node>(node))) return nullptr;
  test.is_of_metric = names.SourceOf(test.name) == Source::kMetric;
  Translator of_text(relation_id_, range_index_, false);
  of_text.tested_name_ = test.name;
  test.as_text = of_text.Translate(node);
  RemoteExpression* call =
      Call(plan::UID_VERDICT, {Type::BOOLEAN}, list_make1(Translate(test.name)));
  if (call != nullptr) call->name_test = Allocate(test);
  return call;
}

RemoteExpression* Translator::TranslateTagsLookup(const MapLookup& lookup) noexcept {
  if (lookup.function == F_JSONB_OBJECT_FIELD) return Refuse("Regions do not make JSON. Use ->>.");
  List* tests = NIL;
  for (const char* key : Items<char>(lookup.keys)) {
    RemoteExpression* tag = Allocate(RemoteExpression{.form = Form::kColumn,
                                                      .type = {Type::TEXT},
                                                      .column = lookup.column->varattno,
                                                      .map_key = key,
                                                      .is_name = true});
    if (lookup.function == F_JSONB_OBJECT_FIELD_TEXT) return tag;
    tests = lappend(tests, Not(IsNull(tag)));
    if (lookup.function != F_JSONB_CONTAINS) continue;
    const JsonbValue* value = getKeyJsonValueFromContainer(
        &DatumGetJsonbP(lookup.operand)->root, key, static_cast<int>(strlen(key)), nullptr);
    // A value with no name is JSON's null, under on_error.
    if (value->type == jbvNull) return RefuseName();
    if (value->type != jbvString) return Constant(makeBoolConst(false, false), Type::BOOLEAN);
    Expr* name = NewOperation(kFieldAsTextOperator, TEXTOID, As<Expr>(lookup.column), Text(key));
    const std::string_view wanted(value->val.string.val, value->val.string.len);
    tests = lappend(tests, Translate(NewOperation(TextEqualOperator, BOOLOID, name, Text(wanted))));
  }
  return JoinEntryTests(lookup, tests);
}

}  // namespace hbase_fdw
