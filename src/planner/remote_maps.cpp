// Lookups in a family's jsonb map, which regions run on the cells that they name.
#include "pg/guard.h"
#include "pg/table_mapping.h"
#include "planner/map_lookups.h"
#include "planner/remote_expression.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/jsonb.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;

// Whether SQL prints and compares such values as jsonb does.
bool IsLikeJson(Kind kind) {
  return kind == Type::TEXT || kind == Type::BOOLEAN || kind == Type::NUMERIC || IsInteger(kind);
}

Const* TextConstant(const JsonbValue& json) noexcept {
  const text* value = cstring_to_text_with_len(json.val.string.val, json.val.string.len);
  return makeConst(TEXTOID, -1, InvalidOid, -1, PointerGetDatum(value), false, false);
}

}  // namespace

RemoteExpression* Translator::TranslateLookup(const MapLookup& lookup) noexcept {
  const std::optional<Kind> kind = EnterCpp([&] {
    const TableMapping table = LoadTableMapping(relation_id_);
    const ColumnMapping& column = table.Column(lookup.column->varattno);
    return column.map ? std::optional(column.codec.stored.type.kind) : std::nullopt;
  });
  if (!kind || kind == Type::OPAQUE) return Refuse("Regions do not look into JSON text.");
  const bool reads_values =
      lookup.function == F_JSONB_OBJECT_FIELD_TEXT || lookup.function == F_JSONB_CONTAINS;
  if (reads_values && !IsLikeJson(*kind)) {
    return Refuse(
        "Regions read a map's values only if they are text, integers, numeric or boolean. Give "
        "the cell a column of its own.");
  }
  List* tests = NIL;
  for (const char* key : Items<char>(lookup.keys)) {
    RemoteExpression* entry = Allocate(RemoteExpression{.form = RemoteExpression::Form::kColumn,
                                                        .type = {*kind},
                                                        .column = lookup.column->varattno,
                                                        .map_key = key});
    if (lookup.function == F_JSONB_OBJECT_FIELD_TEXT) {
      return kind == Type::TEXT ? entry : Call(plan::CAST, {Type::TEXT}, list_make1(entry));
    }
    tests = lappend(tests, Not(IsNull(entry)));
    if (lookup.function == F_JSONB_CONTAINS) tests = lappend(tests, Holds(entry, lookup.operand));
  }
  return JoinEntryTests(lookup, tests);
}

RemoteExpression* Translator::JoinEntryTests(const MapLookup& lookup, List* tests) noexcept {
  const bool is_any = lookup.function == F_JSONB_EXISTS_ANY;
  if (tests != NIL) return Call(is_any ? plan::OR : plan::AND, {Type::BOOLEAN}, tests);
  const bool is_false = is_any || (lookup.function == F_JSONB_CONTAINS &&
                                   !JB_ROOT_IS_OBJECT(DatumGetJsonbP(lookup.operand)));
  return Constant(makeBoolConst(!is_false, false), Type::BOOLEAN);
}

RemoteExpression* Translator::Holds(RemoteExpression* entry, Datum object) noexcept {
  const JsonbValue* json =
      getKeyJsonValueFromContainer(&DatumGetJsonbP(object)->root, entry->map_key,
                                   static_cast<int>(strlen(entry->map_key)), nullptr);
  const Kind kind = entry->type.kind;
  if (kind == Type::TEXT && json->type == jbvString) {
    return Test(plan::EQUAL, entry, Constant(TextConstant(*json), kind));
  }
  if (kind == Type::BOOLEAN && json->type == jbvBool) {
    return Test(plan::EQUAL, entry, Constant(makeBoolConst(json->val.boolean, false), kind));
  }
  if (IsNumber(kind) && json->type == jbvNumeric) {
    const Const* number =
        makeConst(NUMERICOID, -1, InvalidOid, -1, PointerGetDatum(json->val.numeric), false, false);
    return Test(plan::EQUAL, Cast(entry, {Type::NUMERIC}), Constant(number, Type::NUMERIC));
  }
  // A numeric that is NaN or infinite is a JSON string, but regions hand those back.
  return Constant(makeBoolConst(false, false), Type::BOOLEAN);
}

}  // namespace hbase_fdw
