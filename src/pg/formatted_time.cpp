#include "pg/formatted_time.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>
#include <optional>
#include <vector>

#include "core/calendar.h"
#include "pg/codec_details.h"
#include "pg/datum.h"
#include "pg/neutral_session.h"
#include "pg/server_encoding.h"

extern "C" {
#include <catalog/pg_collation_d.h>
#include <utils/date.h>
#include <utils/timestamp.h>
}

namespace hbase_fdw {
namespace {

using plan::TimeField;
using plan::Type;
using Role = PatternPiece::Role;

// As the regions read it: nothing unless every byte matches.
std::optional<Timestamp> MatchLayout(const std::vector<TimeField>& layout, std::string_view text) {
  constexpr std::array<size_t, TimeField::Unit_ARRAYSIZE> kDigits = {0, 4, 2, 2, 2, 2, 2, 3, 6};
  std::array<unsigned, TimeField::Unit_ARRAYSIZE> values = {0, 1, 1, 1};
  for (const TimeField& field : layout) {
    const std::string_view piece =
        text.substr(0, field.has_unit() ? kDigits.at(field.unit()) : field.literal().size());
    const bool matches =
        field.has_unit()
            ? piece.size() == kDigits.at(field.unit()) &&
                  std::from_chars(piece.begin(), piece.end(), values.at(field.unit())).ptr ==
                      piece.end()
            : piece == field.literal();
    if (!matches) return std::nullopt;
    text.remove_prefix(piece.size());
  }
  const auto [unused, year, month, day, hour, minute, second, millis, micros] = values;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month(month), std::chrono::day(day)};
  if (layout.empty() || !text.empty() || year == 0 || !date.ok() || hour >= HOURS_PER_DAY ||
      minute >= MINS_PER_HOUR || second >= SECS_PER_MINUTE) {
    return std::nullopt;
  }
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count() - kDaysFrom1970To2000;
  return days * USECS_PER_DAY + hour * USECS_PER_HOUR + minute * USECS_PER_MINUTE +
         second * USECS_PER_SEC + millis * int64_t{1000} + micros;
}

Datum CallWithPattern(PGFunction function, Datum argument, std::string_view pattern, pg_tz* zone) {
  const Datum pattern_text = BytesToDatum(pattern);
  const NeutralSession neutral(zone);
  return CallPostgresOnData([&]() noexcept {
    return DirectFunctionCall2Coll(function, C_COLLATION_OID, argument, pattern_text);
  });
}

std::string Print(std::string_view pattern, Timestamp time, pg_tz* zone) {
  const Datum text = CallWithPattern(timestamptz_to_char, TimestampGetDatum(time), pattern, zone);
  return ToUtf8(VarlenaBytes(text));
}

bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }
// After any blanks: a run of digits, a run of letters, or one other byte. Empty at the end.
std::string_view TakeRun(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (text.empty()) return text;
  const auto is_like_first = IsDigit(text[0]) ? IsDigit : IsLetter;
  const size_t length = std::ranges::find_if_not(text, is_like_first) - text.begin();
  const std::string_view run = text.substr(0, std::max<size_t>(length, 1));
  text.remove_prefix(run.size());
  return run;
}

std::string_view WithoutPadding(std::string_view run, Role role) {
  if (role == Role::kLiteral) return run;
  if (role == Role::kFraction) return run.substr(0, run.find_last_not_of('0') + 1);
  return run.substr(std::min(run.find_first_not_of('0'), run.size()));
}

struct Offset {
  char sign = '+';
  int hours = 0;
  int minutes = 0;
};

// Whether the text is the time as it is printed at the offset, but for padding and letter case.
bool SpellsAt(const TimeFormat& format, std::string_view text, Timestamp time, Offset offset) {
  time += (offset.sign == '-' ? -1 : 1) *
          (offset.hours * USECS_PER_HOUR + offset.minutes * USECS_PER_MINUTE);
  std::string printed;
  std::vector<const PatternPiece*> origins;  // of each byte
  for (const PatternPiece& piece : format.pieces) {
    if (piece.role == Role::kOffsetHours) {
      printed += fmt::format("{}{:02}", offset.sign, offset.hours);
    } else if (piece.role == Role::kOffsetMinutes) {
      printed += fmt::format("{:02}", offset.minutes);
    } else {
      printed += Print(piece.pattern, time, nullptr);
    }
    origins.resize(printed.size(), &piece);
  }
  for (std::string_view rest = printed;;) {
    const std::string_view expected = TakeRun(rest);
    const std::string_view found = TakeRun(text);
    if (expected.empty() || found.empty()) return expected == found;
    const size_t end = printed.size() - rest.size();
    const PatternPiece* piece = origins[end - 1];
    // Where fields touch, only their lengths tell them apart.
    const bool may_pad = IsDigit(expected[0]) && piece == origins[end - expected.size()];
    const Role role = may_pad ? piece->role : Role::kLiteral;
    if (!std::ranges::equal(WithoutPadding(expected, role), WithoutPadding(found, role), {},
                            pg_ascii_tolower, pg_ascii_tolower)) {
      return false;
    }
  }
}

// The next number, of at most two digits.
int TakeOffsetField(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  const std::string_view digits = text.substr(0, 2);
  int value = 0;
  text.remove_prefix(std::from_chars(digits.begin(), digits.end(), value).ptr - digits.begin());
  return value;
}

bool Spells(const TimeFormat& format, std::string_view text, Timestamp time) {
  if (!format.has_offset) {
    return Print(format.pattern, time, nullptr) == text || SpellsAt(format, text, time, {});
  }
  // to_timestamp does not tell which offset it read, so each sign is tried as the start of it.
  const bool has_minutes =
      std::ranges::count(format.pieces, Role::kOffsetMinutes, &PatternPiece::role) != 0;
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] != '+' && text[at] != '-') continue;
    std::string_view rest = text.substr(at);
    const Offset offset{text[at], TakeOffsetField(rest), has_minutes ? TakeOffsetField(rest) : 0};
    if (SpellsAt(format, text, time, offset)) return true;
  }
  return false;
}

// The instant if the text has an offset, and otherwise the local time.
Timestamp ReadByFormat(const TimeFormat& format, std::string_view text) {
  if (const auto time = MatchLayout(format.layout, text)) return *time;
  const Timestamp time = DatumGetTimestamp(
      CallWithPattern(to_timestamp, BytesToDatum(FromUtf8(text)), format.pattern, nullptr));
  // to_timestamp makes up missing fields, and ignores what follows the last.
  if (!Spells(format, text, time)) {
    throw Error(sqlstate::kInvalidDatetimeFormat,
                fmt::format("it does not have the format '{}'", format.pattern));
  }
  return time;
}

std::optional<std::string> Spell(const ColumnCodec& column, const TimeFormat& format, Datum datum) {
  const Kind kind = column.stored.type.kind;
  const Timestamp time =
      DatumGetTimestamp(kind == Type::DATE ? CallNeutrally(nullptr, date_timestamp, datum) : datum);
  if (TIMESTAMP_NOT_FINITE(time)) return std::nullopt;
  std::string text = Print(format.pattern, time, column.details->time_zone);
  if (!format.layout.empty() && !MatchLayout(format.layout, text)) return std::nullopt;
  return DecodeFormatted(column, text) == datum ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

Datum DecodeFormatted(const ColumnCodec& column, std::string_view text) {
  const Kind kind = column.stored.type.kind;
  const TimeFormat& format = *column.details->format;
  int64_t value = ReadByFormat(format, text);
  const int64_t day = FloorDivide(value, USECS_PER_DAY);
  if (kind == Type::DATE) value = day;
  if (kind == Type::TIME) value -= day * USECS_PER_DAY;
  if (pg_tz* zone = column.details->time_zone; zone != nullptr && !format.has_offset) {
    value = DatumGetTimestamp(CallNeutrally(zone, timestamp_timestamptz, TimestampGetDatum(value)));
  }
  return ToDatum(kind, value, column.type_modifier);
}

std::string EncodeFormatted(const ColumnCodec& column, Datum datum) {
  const TimeFormat& format = *column.details->format;
  if (auto text = Spell(column, format, datum)) return std::move(*text);
  throw Error(sqlstate::kDatetimeFieldOverflow,
              fmt::format("the format '{}' cannot hold it", format.pattern), "",
              "It would not read back the same. Round it first, as date_trunc does, or add the "
              R"(missing fields to the option "format".)");
}

}  // namespace hbase_fdw
