#include "pg/text_encoding.h"

#include <algorithm>
#include <array>
#include <optional>

#include "pg/codec_details.h"
#include "pg/neutral_session.h"
#include "pg/server_encoding.h"

namespace hbase_fdw {
namespace {

using plan::Type;

struct TextFunctions {
  PGFunction input;
  PGFunction output;
};

// None of these holds a lock or a buffer when it refuses its input, so a scan can go on after it.
TextFunctions FunctionsOf(const ColumnCodec& column) {
  switch (column.stored.type.kind) {
    case Type::BOOLEAN:
      return {boolin, boolout};
    case Type::INT2:
      return {int2in, int2out};
    case Type::INT4:
      return {int4in, int4out};
    case Type::INT8:
      return {int8in, int8out};
    case Type::FLOAT4:
      return {float4in, float4out};
    case Type::FLOAT8:
      return {float8in, float8out};
    case Type::NUMERIC:
      return {numeric_in, numeric_out};
    case Type::UUID:
      return {uuid_in, uuid_out};
    case Type::DATE:
      return {date_in, date_out};
    case Type::TIMESTAMP:
      return {timestamp_in, timestamp_out};
    case Type::TIMESTAMPTZ:
      return {timestamptz_in, timestamptz_out};
    case Type::TIME:
      return {time_in, time_out};
    case Type::INTERVAL:
      return {interval_in, interval_out};
    case Type::ENUM:
      return {enum_in, enum_out};
    default:
      return column.type_id == JSONOID ? TextFunctions{json_in, json_out}
                                       : TextFunctions{jsonb_in, jsonb_out};
  }
}

Datum ParseAsColumn(const ColumnCodec& column, const std::string& text,
                    int date_order = DATEORDER_MDY) {
  const PGFunction input = FunctionsOf(column).input;
  const NeutralSession neutral(column.details->time_zone);
  DateOrder = date_order;
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall3(input, CStringGetDatum(text.c_str()),
                               ObjectIdGetDatum(column.type_id),
                               Int32GetDatum(column.type_modifier));
  });
}

void RefuseRelativeTime(std::string text) {
  constexpr std::array<std::string_view, 4> kRelative = {"now", "today", "tomorrow", "yesterday"};
  std::ranges::transform(text, text.begin(), pg_ascii_tolower);
  for (const std::string_view word : kRelative) {
    if (text.find(word) == std::string::npos) continue;
    throw Error(sqlstate::kInvalidDatetimeFormat, "its meaning depends on when it is read", "",
                "Store the time itself, or declare the column as text.");
  }
}

// Refuses a date that DateStyle would decide, such as 03/04/2024.
Datum ParseDate(const ColumnCodec& column, const std::string& text) {
  constexpr size_t kCompactDate = std::string_view("20240131").size();
  // PostgreSQL skips blanks and punctuation, and would take 1700000101 for a day of the year
  // 170000.
  const size_t start = std::min(text.find_first_of("0123456789"), text.size());
  const size_t digits = std::min(text.find_first_not_of("0123456789", start), text.size()) - start;
  if (digits > kCompactDate) {
    throw Error(sqlstate::kInvalidDatetimeFormat, "it is a number, not a date");
  }
  if (start == 0 && (digits == kCompactDate || (digits == 4 && text[digits] == '-'))) {
    return ParseAsColumn(column, text);
  }

  const auto parse = [&](int date_order) -> std::optional<Datum> {
    try {
      return ParseAsColumn(column, text, date_order);
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const std::optional<Datum> date = parse(DATEORDER_MDY);
  if (parse(DATEORDER_DMY) != date || parse(DATEORDER_YMD) != date) {
    throw Error(sqlstate::kInvalidDatetimeFormat, "its meaning depends on DateStyle", "",
                R"(Give the order of its fields in the column option "format", such as )"
                "'DD/MM/YYYY' or 'MM/DD/YYYY'.");
  }
  return date ? *date : ParseAsColumn(column, text);
}

}  // namespace

Datum DecodeText(const ColumnCodec& column, std::string_view text) {
  const Kind kind = column.stored.type.kind;
  const std::string converted = FromUtf8(text);
  if (IsDateOrTimestamp(kind) || kind == Type::TIME) RefuseRelativeTime(converted);
  return IsDateOrTimestamp(kind) ? ParseDate(column, converted) : ParseAsColumn(column, converted);
}

std::string LocalTimeText(const ColumnCodec& column, Datum instant) {
  const Datum local = CallNeutrally(column.details->time_zone, timestamptz_timestamp, instant);
  return DatumGetCString(CallNeutrally(nullptr, timestamp_out, local));
}

std::string EncodeText(const ColumnCodec& column, Datum datum) {
  // Boolean.parseBoolean would read PostgreSQL's "t" as false.
  if (column.stored.type.kind == Type::BOOLEAN) return DatumGetBool(datum) ? "true" : "false";
  pg_tz* zone = column.details->time_zone;
  if (zone != nullptr) {
    // Such a column's other times name no zone. Only an hour that occurs twice needs its offset.
    std::string local = LocalTimeText(column, datum);
    if (ParseAsColumn(column, local) == datum) return local;
  }
  return ToUtf8(DatumGetCString(CallNeutrally(zone, FunctionsOf(column).output, datum)));
}

}  // namespace hbase_fdw
