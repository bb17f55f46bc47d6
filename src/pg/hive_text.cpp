#include "pg/hive_text.h"

#include <fmt/format.h>

#include "core/hive_encoding.h"
#include "core/hive_spelling.h"
#include "pg/codec_details.h"
#include "pg/datum.h"
#include "pg/formatted_time.h"
#include "pg/neutral_session.h"
#include "pg/server_encoding.h"
#include "pg/text_encoding.h"
#include "pg/versions.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/timestamp.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;

constexpr size_t kMaxDecimalDigits = 38;

template <class F>
std::optional<Datum> NullOnError(F decode) {
  try {
    return decode();
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string_view FirstCharacters(std::string_view text, int32_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) end += pg_encoding_mblen(PG_UTF8, &text[end]);
  return text.substr(0, end);
}

std::optional<Datum> DecodeBoolean(std::string_view text) {
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, pg_ascii_tolower, pg_ascii_tolower);
  };
  return is("true") || is("false") ? std::optional(BoolGetDatum(is("true"))) : std::nullopt;
}

std::optional<Datum> DecodeTime(const ColumnCodec& column, std::string_view text) {
  // As with timestamp.formats, the usual spelling is still read.
  if (column.details->format) {
    if (const auto time = NullOnError([&] { return DecodeFormatted(column, text); })) return time;
  }
  const auto iso = HiveTimeAsIso(column.stored.type.kind, text);
  return iso ? NullOnError([&] { return DecodeText(column, *iso); }) : std::nullopt;
}

// As in standard SQL, a leading minus applies to every field. Hive has no infinite interval.
std::optional<Datum> DecodeInterval(const ColumnCodec& column, std::string_view text) {
  const std::string converted = FromUtf8(text);
  const NeutralSession neutral;
  IntervalStyle = INTSTYLE_SQL_STANDARD;
  const Datum interval = CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall3(interval_in, CStringGetDatum(converted.c_str()), InvalidOid,
                               Int32GetDatum(column.type_modifier));
  });
  return IsInfinite(DatumGetIntervalP(interval)) ? std::nullopt : std::optional(interval);
}

// Of what numeric_out prints. Zeros before the integer and after the fraction take no room.
size_t CountDigits(std::string_view decimal) {
  decimal.remove_prefix(std::min(decimal.find_first_not_of("-0"), decimal.size()));
  if (decimal.find('.') == std::string_view::npos) return decimal.size();
  return decimal.find_last_not_of('0');
}

[[noreturn]] void RefuseHiveText(SqlState state, const std::string& cause) {
  throw Error(state, cause, "",
              R"(Store NULL instead, or set the column option "encoding" to "text".)");
}

}  // namespace

std::optional<Datum> DecodeHiveText(const ColumnCodec& column, std::string_view text) {
  const auto [kind, precision, scale] = column.stored.type;
  if (IsText(kind)) {
    return ToDatum(kind, precision ? FirstCharacters(text, *precision) : text,
                   column.type_modifier);
  }
  if (IsInteger(kind)) {
    std::string unused;
    const auto value = DecodeHive(plan::Codec::INT64, text, unused);
    return value ? NullOnError([&] { return ToDatum(column.stored.type.kind, *value); })
                 : std::nullopt;
  }
  if (IsFloat(kind)) {
    const auto value = ReadHiveFloat(kind, text);
    return value ? std::optional(ToDatum(kind, *value)) : std::nullopt;
  }
  if (IsDateOrTimestamp(kind)) return DecodeTime(column, text);
  switch (kind) {
    case Type::BOOLEAN:
      return DecodeBoolean(text);
    case Type::NUMERIC:
      return IsHiveDecimal(text) ? NullOnError([&] { return DecodeText(column, text); })
                                 : std::nullopt;
    case Type::INTERVAL:
      return NullOnError([&] { return DecodeInterval(column, text); });
    default:
      return column.details->format ? DecodeFormatted(column, text) : DecodeText(column, text);
  }
}

std::string EncodeHiveText(const ColumnCodec& column, Datum datum) {
  const Kind kind = column.stored.type.kind;
  if (IsFloat(kind)) {
    return WriteHiveFloat(kind,
                          kind == Type::FLOAT4 ? DatumGetFloat4(datum) : DatumGetFloat8(datum));
  }
  if (kind == Type::INTERVAL) {
    const Interval* interval = DatumGetIntervalP(datum);
    if (auto text = WriteHiveInterval({interval->month, interval->day, interval->time}))
      return *text;
    RefuseHiveText(
        sqlstate::kDatetimeFieldOverflow,
        "Hive's intervals have either months, or days and under 24 hours of the same sign");
  }
  const std::string text =
      kind == Type::TIMESTAMPTZ ? LocalTimeText(column, datum) : EncodeText(column, datum);
  if (kind == Type::NUMERIC && !IsHiveDecimal(text)) {
    RefuseHiveText(sqlstate::kNumericValueOutOfRange, "Hive's decimals cannot be NaN or infinite");
  }
  if (kind == Type::NUMERIC && CountDigits(text) > kMaxDecimalDigits) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                fmt::format("Hive's decimals have at most {} digits", kMaxDecimalDigits), "",
                R"(Round it, or set the column option "encoding" to "text".)");
  }
  if (IsDateOrTimestamp(kind) && DecodeTime(column, text) != datum) {
    RefuseHiveText(sqlstate::kDatetimeFieldOverflow,
                   "Hive would not read it back as the same time");
  }
  return text;
}

}  // namespace hbase_fdw
