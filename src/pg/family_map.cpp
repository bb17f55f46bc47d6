#include "pg/family_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "pg/codec_resolver.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/json_string.h"
#include "pg/server_encoding.h"

extern "C" {
#include <utils/jsonb.h>
#include <utils/numeric.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;

// Not any name of a type: what it means must not depend on the search path.
Oid ValueTypeOf(const Options& column) {
  return column
      .Keyword<Oid>("value_type", {{"text", TEXTOID},
                                   {"bytea", BYTEAOID},
                                   {"boolean", BOOLOID},
                                   {"smallint", INT2OID},
                                   {"integer", INT4OID},
                                   {"int", INT4OID},
                                   {"bigint", INT8OID},
                                   {"real", FLOAT4OID},
                                   {"double precision", FLOAT8OID},
                                   {"float8", FLOAT8OID},
                                   {"numeric", NUMERICOID},
                                   {"date", DATEOID},
                                   {"timestamp", TIMESTAMPOID},
                                   {"timestamptz", TIMESTAMPTZOID},
                                   {"uuid", UUIDOID},
                                   {"jsonb", JSONBOID}})
      .value_or(TEXTOID);
}

JsonbValue JsonOfText(Datum text) { return JsonString(VarlenaBytes(text)); }

std::string Hexadecimal(std::string_view bytes) {
  std::string text = R"(\x)" + std::string(2 * bytes.size(), '0');
  CallPostgres([&]() noexcept { hex_encode(bytes.data(), bytes.size(), &text[2]); });
  return text;
}

Datum CallInput(PGFunction input, const std::string& text) {
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall3(input, CStringGetDatum(text.c_str()), InvalidOid, Int32GetDatum(-1));
  });
}

// JSON has no number for NaN and the infinities.
bool SpellsFiniteNumber(std::string_view text) {
  return !text.empty() && text.back() >= '0' && text.back() <= '9';
}

}  // namespace

void CheckValueType(const Options& column, std::string_view /*name*/) { ValueTypeOf(column); }

FamilyMap::FamilyMap(const Options& column, const Options& table, std::vector<std::string> hidden)
    : prefix_(column.Bytes("qualifier_prefix").value_or("")),
      strips_prefix_(column.Flag("strip_prefix").value_or(false)),
      hidden_(std::move(hidden)),
      keys_(ResolveCodec(TEXTOID, -1, column, table, {.is_name = true})),
      values_(ResolveCodec(ValueTypeOf(column), -1, column, table, {})),
      spelling_(ResolveCodec(values_.type_id, -1, Options(NIL), Options(NIL), {})) {
  // Hive leaves empty cells out of a map.
  plan::Codec& codec = values_.stored.codec;
  if (codec.encoding() == plan::ENCODING_HIVE) codec.set_empty_is_null(true);
}

std::optional<std::string> FamilyMap::QualifierOf(std::string_view key) const {
  std::string qualifier = strips_prefix_ ? prefix_ : "";
  try {
    qualifier += EncodeColumn(keys_, BytesToDatum(key));
  } catch (const Error&) {
    return std::nullopt;  // The charset lacks one of its characters.
  }
  const bool is_shown =
      qualifier.starts_with(prefix_) && std::ranges::count(hidden_, qualifier) == 0;
  return is_shown ? std::optional(qualifier) : std::nullopt;
}

JsonbValue FamilyMap::ToJson(Datum value) const {
  JsonbValue json{};
  switch (values_.type_id) {
    case TEXTOID:
      return JsonOfText(value);
    case BYTEAOID:
      return JsonOfText(BytesToDatum(Hexadecimal(VarlenaBytes(value))));
    case BOOLOID:
      json.type = jbvBool;
      json.val.boolean = DatumGetBool(value);
      return json;
    case JSONBOID:
      CallPostgres([&]() noexcept {
        Jsonb* nested = DatumGetJsonbP(value);
        if (!JsonbExtractScalar(&nested->root, &json)) JsonbToJsonbValue(nested, &json);
      });
      return json;
    default:
      break;
  }
  const std::string text = EncodeColumn(spelling_, value);
  if (!IsNumber(values_.stored.type.kind) || !SpellsFiniteNumber(text)) {
    return JsonOfText(BytesToDatum(text));
  }
  json.type = jbvNumeric;
  json.val.numeric = As<NumericData>(DatumGetPointer(CallInput(numeric_in, text)));
  return json;
}

Datum FamilyMap::FromJson(JsonbValue& json) const {
  const Kind kind = values_.stored.type.kind;
  if (values_.type_id == JSONBOID) {
    return CallPostgres([&]() noexcept { return PointerGetDatum(JsonbValueToJsonb(&json)); });
  }
  if (kind == Type::BOOLEAN && json.type == jbvBool) return BoolGetDatum(json.val.boolean);
  if (IsNumber(kind) && json.type == jbvNumeric) {
    const char* digits = CallPostgres([&]() noexcept {
      return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(json.val.numeric)));
    });
    const Datum number = DecodeColumn(spelling_, digits).value;
    const JsonbValue stored = ToJson(number);
    const bool is_same = CallPostgres([&]() noexcept {
      return DatumGetBool(DirectFunctionCall2(numeric_eq, NumericGetDatum(stored.val.numeric),
                                              NumericGetDatum(json.val.numeric)));
    });
    if (is_same) return number;
    throw Error(sqlstate::kNumericValueOutOfRange,
                fmt::format("type {} would round {}", values_.TypeName(), digits), "",
                R"(Round it first, or change the column option "value_type".)");
  }
  if (json.type == jbvString && kind != Type::BOOLEAN) {
    const std::string text(CharactersOf(json));
    if (kind == Type::BYTEA) return CallInput(byteain, text);
    if (!IsNumber(kind) || !SpellsFiniteNumber(text)) {
      return DecodeColumn(spelling_, ToUtf8(text)).value;
    }
  }
  throw Error(sqlstate::kInvalidParameterValue,
              fmt::format("a JSON {} would not be read back from a cell of type {}",
                          CallPostgres([&]() noexcept { return JsonbTypeName(&json); }),
                          values_.TypeName()),
              "", R"(Change the value, or the column option "value_type".)");
}

bool FamilyMap::Shows(std::string_view qualifier, std::string_view bytes) const {
  Builder object(*this);
  try {
    object.Add(qualifier, bytes);
  } catch (const Error&) {
    return false;
  }
  const Datum entries = object.Finish();
  return CallPostgres([&]() noexcept { return JB_ROOT_COUNT(DatumGetJsonbP(entries)) != 0; });
}

std::vector<std::pair<std::string, std::string>> FamilyMap::Encode(Datum object) const {
  Jsonb* json = CallPostgres([&]() noexcept { return DatumGetJsonbP(object); });
  if (!JB_ROOT_IS_OBJECT(json)) {
    throw Error(sqlstate::kInvalidParameterValue, "it is not a JSON object", "",
                "Give an object, with a key for each cell.");
  }
  JsonbIterator* iterator = CallPostgres([&]() noexcept { return JsonbIteratorInit(&json->root); });
  JsonbValue item{};
  const auto next = [&] {
    return CallPostgres([&]() noexcept { return JsonbIteratorNext(&iterator, &item, true); });
  };
  std::vector<std::pair<std::string, std::string>> cells;
  for (next(); next() == WJB_KEY;) {
    const std::string_view key = CharactersOf(item);
    std::optional<std::string> qualifier = QualifierOf(key);
    if (!qualifier) {
      throw Error(sqlstate::kInvalidParameterValue,
                  fmt::format(R"(the key "{}" names no cell of this column)", Printable(key)), "",
                  "A key must have the column's qualifier_prefix and fit its charset, and must not "
                  "be the name of a row's marker.");
    }
    next();
    if (item.type == jbvNull && values_.type_id != JSONBOID) continue;
    std::string bytes = EncodeColumn(values_, FromJson(item));
    if (bytes.empty() && values_.stored.codec.empty_is_null()) {
      throw Error(sqlstate::kInvalidParameterValue, "this encoding has no empty value", "",
                  "Leave the key out.");
    }
    cells.emplace_back(std::move(*qualifier), std::move(bytes));
  }
  return cells;
}

FamilyMap::Builder::Builder(const FamilyMap& map) : map_(map) {
  CallPostgres([&]() noexcept { pushJsonbValue(&state_, WJB_BEGIN_OBJECT, nullptr); });
}

void FamilyMap::Builder::Add(std::string_view qualifier, std::string_view bytes) {
  if (std::ranges::count(map_.hidden_, qualifier) != 0) return;
  const NullableDatum value = DecodeColumn(map_.values_, bytes);
  if (value.isnull) return;
  if (map_.strips_prefix_) qualifier.remove_prefix(map_.prefix_.size());
  JsonbValue key{};
  try {
    key = JsonOfText(DecodeColumn(map_.keys_, qualifier).value);
  } catch (const Error& cause) {
    throw Error(cause.state(), "its qualifier is not text", "",
                R"(Set the option "charset", or read such cells with layout 'cells'.)");
  }
  JsonbValue json = map_.ToJson(value.value);
  CallPostgres([&]() noexcept {
    pushJsonbValue(&state_, WJB_KEY, &key);
    pushJsonbValue(&state_, WJB_VALUE, &json);
  });
}

Datum FamilyMap::Builder::Finish() {
  return CallPostgres([&]() noexcept {
    return PointerGetDatum(JsonbValueToJsonb(pushJsonbValue(&state_, WJB_END_OBJECT, nullptr)));
  });
}

}  // namespace hbase_fdw
