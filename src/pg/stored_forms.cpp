#include "pg/stored_forms.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <vector>

#include "pg/postgres.h"

namespace hbase_fdw {
namespace {

using plan::Codec;
using plan::Type;

constexpr unsigned EncodingBit(plan::Encoding encoding) {
  return 1U << static_cast<unsigned>(encoding);
}

constexpr unsigned kSpelt = EncodingBit(plan::ENCODING_TEXT) | EncodingBit(plan::ENCODING_HIVE);
constexpr unsigned kOrdered = EncodingBit(plan::ENCODING_ORDERED);
constexpr unsigned kPhoenix = EncodingBit(plan::ENCODING_PHOENIX);
constexpr unsigned kJava =
    EncodingBit(plan::ENCODING_BINARY) | EncodingBit(plan::ENCODING_HIVE_BINARY);
constexpr unsigned kPacked = kJava | kOrdered | kPhoenix;
constexpr unsigned kCounted = kSpelt | EncodingBit(plan::ENCODING_BINARY) | kOrdered | kPhoenix;
constexpr uint32_t kMillis = 1000;

constexpr auto kForms = std::to_array<StoredForm>({
    {"int8", kPacked, Codec::INT8},
    {"int16", kPacked, Codec::INT16},
    {"int32", kPacked, Codec::INT32},
    {"int64", kPacked, Codec::INT64},
    {"float32", kPacked, Codec::FLOAT32},
    {"float64", kPacked, Codec::FLOAT64},
    {"epoch_seconds", kCounted, Codec::INT64, 1'000'000},
    {"epoch_millis", kCounted, Codec::INT64, kMillis},
    {"epoch_micros", kCounted, Codec::INT64, 1},
    {"boolean", kJava | kPhoenix, Codec::BOOLEAN},
    {"bytes", kJava, Codec::BYTES},
    {"text", EncodingBit(plan::ENCODING_BINARY) | kOrdered, Codec::TEXT},
    {"numeric", EncodingBit(plan::ENCODING_BINARY) | kOrdered, Codec::DECIMAL},
    {"blob_var", kOrdered, Codec::BYTES},
    {"blob_copy", kOrdered, Codec::COPIED_BYTES},
    // Hive spells it, and has a narrower range than any type of PostgreSQL's.
    {"TINYINT", kPhoenix | EncodingBit(plan::ENCODING_HIVE), Codec::INT8},
    {"SMALLINT", kPhoenix, Codec::INT16},
    {"INTEGER", kPhoenix, Codec::INT32},
    {"BIGINT", kPhoenix, Codec::INT64},
    {"FLOAT", kPhoenix, Codec::FLOAT32},
    {"DOUBLE", kPhoenix, Codec::FLOAT64},
    {"DECIMAL", kPhoenix, Codec::DECIMAL},
    {"DATE", kPhoenix, Codec::INT64, kMillis},
    {"TIME", kPhoenix, Codec::INT64, kMillis},
    {"TIMESTAMP", kPhoenix, Codec::MILLIS_AND_NANOS},
    {"UNSIGNED_TINYINT", kPhoenix, Codec::INT8, 0, true},
    {"UNSIGNED_SMALLINT", kPhoenix, Codec::INT16, 0, true},
    {"UNSIGNED_INT", kPhoenix, Codec::INT32, 0, true},
    {"UNSIGNED_LONG", kPhoenix, Codec::INT64, 0, true},
    {"UNSIGNED_FLOAT", kPhoenix, Codec::FLOAT32, 0, true},
    {"UNSIGNED_DOUBLE", kPhoenix, Codec::FLOAT64, 0, true},
    {"UNSIGNED_DATE", kPhoenix, Codec::INT64, kMillis, true},
    {"UNSIGNED_TIME", kPhoenix, Codec::INT64, kMillis, true},
    {"UNSIGNED_TIMESTAMP", kPhoenix, Codec::MILLIS_AND_NANOS, 0, true},
    {"VARCHAR", kPhoenix, Codec::TEXT},
    {"CHAR", kPhoenix, Codec::TEXT, 0, false, true},
    {"VARBINARY", kPhoenix, Codec::BYTES},
    {"BINARY", kPhoenix, Codec::BYTES, 0, false, true},
    {"VARBINARY_ENCODED", kPhoenix, Codec::ESCAPED_BYTES},
});

bool IsSameWord(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, pg_ascii_tolower, pg_ascii_tolower);
}

const StoredForm* Find(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kForms, [&](const StoredForm& form) { return IsSameWord(form.name, name); });
  return found == kForms.end() ? nullptr : found;
}

std::string_view NearestName(Kind kind, plan::Encoding encoding) {
  const bool is_phoenix = encoding == plan::ENCODING_PHOENIX;
  if (kind == Type::BYTEA) return "bytes";
  if ((EncodingBit(encoding) & kSpelt) != 0) return "text";
  switch (kind) {
    case Type::BOOLEAN:
      return encoding == plan::ENCODING_ORDERED ? "int8" : "boolean";
    case Type::INT2:
      return "int16";
    case Type::INT4:
      return "int32";
    case Type::INT8:
      return "int64";
    case Type::FLOAT4:
      return "float32";
    case Type::FLOAT8:
      return "float64";
    case Type::NUMERIC:
      return "numeric";
    case Type::UUID:
      return is_phoenix ? "BINARY" : "bytes";
    case Type::DATE:
      return "epoch_millis";
    case Type::TIMESTAMP:
    case Type::TIMESTAMPTZ:
      return is_phoenix ? "TIMESTAMP" : "epoch_millis";
    case Type::TIME:
      return is_phoenix ? "TIME" : "text";
    default:
      return "text";
  }
}

template <class F>
std::string NamesWhere(F wanted) {
  std::vector<std::string_view> names;
  for (const StoredForm& form : kForms) {
    if (wanted(form)) names.push_back(form.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

bool StoredForm::IsIn(plan::Encoding encoding) const {
  return (encodings & EncodingBit(encoding)) != 0;
}

bool StoredForm::Holds(Kind kind) const {
  if (micros_per_unit != 0) return IsDateOrTimestamp(kind) || kind == Type::TIME;
  switch (form) {
    case Codec::TEXT:
      return kind != Type::BYTEA;
    case Codec::BYTES:
    case Codec::COPIED_BYTES:
    case Codec::ESCAPED_BYTES:
      return kind == Type::BYTEA || kind == Type::UUID;
    case Codec::BOOLEAN:
      return kind == Type::BOOLEAN;
    case Codec::MILLIS_AND_NANOS:
      return IsTimestamp(kind);
    case Codec::FLOAT32:
    case Codec::FLOAT64:
    case Codec::DECIMAL:
      return IsNumber(kind);
    default:
      return IsNumber(kind) || kind == Type::BOOLEAN;
  }
}

std::optional<StoredAs> ParseStoredAs(std::string_view text) {
  constexpr std::string_view kArray = " ARRAY";
  const bool is_array =
      text.size() > kArray.size() && IsSameWord(text.substr(text.size() - kArray.size()), kArray);
  if (is_array) text.remove_suffix(kArray.size());
  const size_t open = text.find('(');
  const StoredForm* form = Find(text.substr(0, open));
  if (form == nullptr) return std::nullopt;
  if (open == std::string_view::npos) return StoredAs{*form, std::nullopt, is_array};
  int32_t width = 0;
  const char* end = std::from_chars(text.begin() + open + 1, text.end(), width).ptr;
  if (!form->needs_width || width <= 0 || std::string_view(end, text.end()) != ")") {
    return std::nullopt;
  }
  return StoredAs{*form, width, is_array};
}

StoredForm NearestForm(Kind kind, plan::Encoding encoding, bool as_long) {
  if (as_long && IsInteger(kind)) return *Find("int64");
  if (as_long && IsDateOrTimestamp(kind)) return *Find("epoch_millis");
  return *Find(NearestName(kind, encoding));
}

std::string AllFormNames() {
  return NamesWhere([](const StoredForm&) { return true; });
}

std::string FormNames(plan::Encoding encoding, Kind kind) {
  return NamesWhere([&](const StoredForm& form) {
    return form.Holds(kind) && (form.IsIn(encoding) || (encoding == plan::ENCODING_HIVE &&
                                                        form.IsIn(plan::ENCODING_HIVE_BINARY)));
  });
}

}  // namespace hbase_fdw
