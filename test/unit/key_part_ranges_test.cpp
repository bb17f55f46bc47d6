// Every row that a condition accepts must have its bytes in the ranges, and most others must not.
#include "core/key_part_ranges.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <compare>
#include <limits>
#include <random>
#include <source_location>
#include <vector>

#include "client/bytes.h"
#include "client/error.h"
#include "core/codec.h"
#include "core/comparison.h"
#include "key_space.h"
#include "stored_types.h"

namespace hbase_fdw {
namespace {

using enum plan::Encoding;
using plan::Codec;
using plan::TimeField;
using plan::Type;
using namespace std::string_literals;

constexpr int64_t kMax = std::numeric_limits<int64_t>::max();
const std::vector<std::string> kTexts = {"",      "a",   "a\t",  "a ",  "a b", "ab", "abc", "abcd",
                                         "abcde", "b",   "\x01", "~",   "é",   "aé", "东",  "东京",
                                         "京东",  "a丂", "€a",   "\\N", "a%",  "ba"};
const std::vector<std::string> kBytes = {"",     "\0"s,      "\0\0"s,        "\0\1"s, "\1",
                                         "a",    "a\0"s,     "a\0b"s,        "a\xFF", "ab",
                                         "\xFF", "\xFF\xFF", "\xFF\xFF\xFF", "abc"};
const std::vector<std::string> kUuids = {std::string(16, '\0'), std::string(16, '\xFF'),
                                         "0123456789abcdef", "0123456789abcdeg",
                                         "\x9Az23456789abcdef"};

std::vector<Value> Samples(Kind kind) {
  std::mt19937_64 random(kind);
  std::vector<Value> values;
  const auto add_around = [&](int64_t middle, int64_t step) {
    for (const int64_t offset : {-step, int64_t{0}, step}) values.emplace_back(middle + offset);
  };
  if (kind == Type::BOOLEAN || kind == Type::ENUM) return {int64_t{0}, int64_t{1}};
  if (kind == Type::BYTEA) return {kBytes.begin(), kBytes.end()};
  if (kind == Type::UUID) return {kUuids.begin(), kUuids.end()};
  if (IsText(kind)) return {kTexts.begin(), kTexts.end()};
  if (IsFloat(kind)) {
    for (const double size : {0.0, 5e-324, 0x1p-149, 0.1, double{0.1F}, 1.0, 1e300, HUGE_VAL}) {
      values.insert(values.end(), {size, -size});
    }
    values.emplace_back(std::nan(""));
  } else if (kind == Type::NUMERIC) {
    for (const std::string& size :
         {"0.001"s, "0.5"s, "1"s, "1.00"s, "1.01"s, "1.0101"s, "1.6"s, "2"s, "100"s, "101"s,
          "1" + std::string(30, '0'), "1." + std::string(36, '0') + "1"}) {
      values.insert(values.end(), {ParseDecimal(size), ParseDecimal("-" + size)});
    }
    values.emplace_back(Decimal{});
  } else if (IsInteger(kind)) {
    for (const int64_t middle : {0L, 100L, -100L, 128L, -128L, 1000L, kMax - 1, -kMax})
      add_around(middle, 1);
    for (int i = 0; i < 4; ++i)
      values.emplace_back(static_cast<int64_t>(random()) >> (random() % 60));
  } else if (kind == Type::DATE) {
    for (const char* day : {"0001-01-01", "1970-01-01", "2024-03-10", "2024-11-03", "9999-12-31"}) {
      add_around(ParseTime(day) / kDay, 1);
    }
    values.insert(values.end(), {int64_t{INT32_MAX}, int64_t{INT32_MIN}});
  } else {
    for (const int64_t step : {1L, 1000L, kSecond}) add_around(ParseTime("1970-01-01"), step);
    for (const char* change : {"2024-03-10 05", "2024-11-03 05", "2024-11-03 06"}) {
      add_around(ParseTime(change), 1800 * kSecond);
    }
    values.insert(values.end(), {ParseTime("9999-12-31 23:59:59"), kMax, -kMax - 1});
  }
  return values;
}

std::weak_ordering Compare(Kind kind, const Value& left, const Value& right) {
  if (const auto* text = std::get_if<std::string_view>(&left)) {
    const auto trim = [&](std::string_view each) {
      return kind == Type::CHAR ? each.substr(0, each.find_last_not_of(' ') + 1) : each;
    };
    return trim(*text) <=> trim(std::get<std::string_view>(right));
  }
  if (const auto* number = std::get_if<double>(&left)) {
    const double other = std::get<double>(right);
    if (std::isnan(*number) || std::isnan(other)) return std::isnan(*number) <=> std::isnan(other);
    return std::weak_order(*number + 0.0, other + 0.0);
  }
  const auto* decimal = std::get_if<Decimal>(&left);
  if (decimal == nullptr) return std::get<int64_t>(left) <=> std::get<int64_t>(right);
  const auto sign = [](const Decimal& each) {
    return each.digits.empty() ? 0 : (each.negative ? -1 : 1);
  };
  const auto& other = std::get<Decimal>(right);
  if (sign(*decimal) != sign(other)) return sign(*decimal) <=> sign(other);
  const auto size =
      std::tie(decimal->weight, decimal->digits) <=> std::tie(other.weight, other.digits);
  return decimal->negative ? 0 <=> size : size;
}

// Nothing if the time is not the one that its spelling would be read as.
std::optional<std::string> SpellTime(const StoredType& stored, int64_t value) {
  if (stored.type.kind == Type::DATE)
    value = std::clamp<int64_t>(value, -1'000'000, 4'000'000) * kDay;
  if (value < ParseTime("0001-01-01") || value > ParseTime("9999-12-31 23:59:59") ||
      value % kSecond != 0) {
    return std::nullopt;
  }
  if (stored.time_zone != nullptr) {
    const bool is_summer =
        value >= ParseTime("2024-03-10 05") && value < ParseTime("2024-11-03 05");
    if (is_summer && value >= ParseTime("2024-11-03 04")) return std::nullopt;
    value -= (is_summer ? 4 : 5) * (3600 * kSecond);
  }
  const std::tm time =
      fmt::gmtime(static_cast<time_t>((value - ParseTime("1970-01-01")) / kSecond));
  if (stored.codec.layout().empty()) {
    return fmt::format("{:04}-{:02}-{:02}", time.tm_year + 1900, time.tm_mon + 1, time.tm_mday);
  }
  const std::array fields = {
      0,           time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour,
      time.tm_min, time.tm_sec};
  std::string text;
  for (const TimeField& field : stored.codec.layout()) {
    text += fmt::format("{:0{}}", fields.at(field.unit()), field.unit() == TimeField::YEAR ? 4 : 2);
  }
  return text;
}

// Stands for PostgreSQL's side of a codec. Nothing if the column cannot have the value.
std::optional<std::string> Spell(const StoredType& stored, const Value& value) {
  const Kind kind = stored.type.kind;
  if (const auto* number = std::get_if<int64_t>(&value)) {
    if (kind == Type::BOOLEAN) return *number != 0 ? "true" : "false";
    if (kind == Type::ENUM) {
      return Spell(Stored(Type::TEXT, ENCODING_TEXT, Codec::TEXT).In(*stored.charset),
                   stored.codec.labels(static_cast<int>(*number)).text());
    }
    return IsInteger(kind) ? std::to_string(*number) : SpellTime(stored, *number);
  }
  std::string text(std::get<std::string_view>(value));
  if (kind == Type::UUID) {
    text = fmt::format("{:02x}", fmt::join(std::vector<uint8_t>(text.begin(), text.end()), ""));
    for (const size_t at : {8, 13, 18, 23}) text.insert(at, "-");
  }
  if (kind == Type::CHAR) {
    const auto length =
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    if (length > *stored.type.precision) return std::nullopt;
    text.append(*stored.type.precision - length, ' ');
  }
  if (stored.charset == nullptr) return text;
  if (text.find("é") != std::string::npos) return std::nullopt;
  for (const auto& [utf8, gbk] : {std::pair("东", "\xB6\xAB"), std::pair("京", "\xBE\xA9"),
                                  std::pair("丂", "\x81@"), std::pair("€", "\x80")}) {
    if (const size_t at = text.find(utf8); at != std::string::npos) text.replace(at, 3, gbk);
  }
  return text;
}

struct KeyedRow {
  Value value;
  std::string bytes;
};

// The samples that the codec can hold, and whatever other spellings decode.
std::vector<KeyedRow> RowsOf(const StoredType& stored) {
  std::vector<KeyedRow> rows;
  for (const Value& value : Samples(stored.type.kind)) {
    try {
      const auto text = HoldsCharacters(stored) ? Spell(stored, value) : "";
      if (!text) continue;
      const std::string bytes =
          EncodeStored(stored, HoldsCharacters(stored) ? Value(*text) : value);
      const bool is_padded_bytea = stored.type.kind == Type::BYTEA && stored.codec.width() != 0 &&
                                   bytes.size() != std::get<std::string_view>(value).size();
      if (is_padded_bytea || (FixedWidth(stored) != 0 && bytes.size() != FixedWidth(stored)))
        continue;
      rows.push_back({value, bytes});
    } catch (const Error&) {
      continue;
    }
  }
  if (NarrowsByEquality(stored) || HoldsCharacters(stored)) return rows;
  std::mt19937 random(3);
  for (size_t i = 0, count = rows.size(); i < 3 * count; ++i) {
    std::string bytes = rows[i % count].bytes;
    bytes[bytes.size() - 1 - random() % std::min<size_t>(bytes.size(), 3)] =
        static_cast<char>(random() % (i % 2 == 0 ? 4 : 256));
    try {
      std::string scratch;
      rows.push_back({DecodeStored(stored, bytes, scratch).value(), bytes});
    } catch (const Error&) {
      continue;
    }
  }
  return rows;
}

// Which comparisons admit no other rows at all.
enum class Tight : uint8_t { kAll, kEquality, kMostly };

void CheckComparisons(const StoredType& stored, const std::vector<KeyedRow>& rows, Tight tight) {
  int others = 0;
  int skipped = 0;
  for (const Value& constant : Samples(stored.type.kind)) {
    for (const auto& [comparison, holds] :
         {std::pair(plan::EQUAL, &std::is_eq), std::pair(plan::LESS, &std::is_lt),
          std::pair(plan::LESS_OR_EQUAL, &std::is_lteq), std::pair(plan::GREATER, &std::is_gt),
          std::pair(plan::GREATER_OR_EQUAL, &std::is_gteq)}) {
      const RangeSet ranges = PartsComparing(stored, comparison, constant);
      ASSERT_EQ(ranges, Union(ranges));
      const bool is_equality = comparison == plan::EQUAL;
      // What is greater than a descending bound has the bound's prefixes among it.
      const bool has_prefixes = stored.codec.descending() && AdmitsGreater(comparison) &&
                                FixedWidth(stored) == 0 &&
                                stored.codec.encoding() != ENCODING_ORDERED;
      const bool is_tight =
          (tight == Tight::kAll && !has_prefixes) || (tight == Tight::kEquality && is_equality);
      for (const KeyedRow& row : rows) {
        const bool passes = holds(Compare(stored.type.kind, row.value, constant));
        const bool is_read = Contains(ranges, row.bytes);
        if (!passes && (is_equality || NarrowsByOrder(stored))) {
          ++others;
          skipped += is_read ? 0 : 1;
        }
        ASSERT_TRUE(is_tight ? is_read == passes : is_read || !passes)
            << Printable(row.bytes) << " " << comparison << " " << testing::PrintToString(constant);
        if (passes && is_equality && NarrowsByEquality(stored)) {
          ASSERT_EQ(ranges, RangeSet{Only(row.bytes)});
        }
      }
    }
  }
  EXPECT_GE(skipped, others / 2);
}

void CheckOrder(const StoredType& stored, std::vector<KeyedRow> rows, PartOrder expected) {
  ASSERT_EQ(OrderOfValues(stored), expected);
  if (expected == PartOrder::kNone) return;
  // FF ends a descending value only if no value holds it.
  if (stored.codec.descending() && stored.type.kind == Type::BYTEA) {
    std::erase_if(rows, [](const KeyedRow& row) {
      return std::get<std::string_view>(row.value).find('\0') != std::string_view::npos;
    });
  }
  const bool splits =
      expected == PartOrder::kNegativesLast || expected == PartOrder::kNegativesFirst;
  std::ranges::sort(rows, {}, [&](const KeyedRow& row) {
    std::string key = row.bytes + (expected == PartOrder::kDescending ? "\xFF" : "");
    if (splits) key[0] = static_cast<char>(key[0] ^ '\x80');
    return key;
  });
  if (expected == PartOrder::kDescending || expected == PartOrder::kNegativesFirst) {
    std::ranges::reverse(rows);
  }
  EXPECT_TRUE(std::ranges::is_sorted(rows, [&](const KeyedRow& left, const KeyedRow& right) {
    return std::is_lt(Compare(stored.type.kind, left.value, right.value));
  }));
}

// Checks both directions. `order` is that of the ascending one.
void Check(Stored stored, Tight tight, PartOrder order, std::optional<PartOrder> inverse = {},
           std::source_location where = std::source_location::current()) {
  using enum PartOrder;
  const std::array kInverses = {kNone, kDescending, kAscending, kNegativesFirst, kNegativesLast};
  for (const bool descending : {false, true}) {
    SCOPED_TRACE(fmt::format("line {}, encoding {}, form {}, descending {}", where.line(),
                             int{stored.codec.encoding()}, int{stored.codec.form()}, descending));
    const std::vector<KeyedRow> rows = RowsOf(stored.Canonical().Descending(descending));
    ASSERT_GE(rows.size(), 2);
    CheckComparisons(stored, rows, tight);
    CheckOrder(stored, rows,
               descending ? inverse.value_or(kInverses.at(static_cast<size_t>(order))) : order);
  }
}

Stored WithLayout(Stored stored, std::initializer_list<TimeField::Unit> units) {
  for (const TimeField::Unit unit : units) stored.codec.add_layout()->set_unit(unit);
  return stored;
}

using enum PartOrder;
using enum Tight;

TEST(KeyPartRanges, OfIntegers) {
  for (const Codec::Form form : {Codec::INT8, Codec::INT64}) {
    Check({Type::INT8, ENCODING_BINARY, form}, kAll, kNegativesLast);
    Check({Type::INT8, ENCODING_HIVE_BINARY, form}, kAll, kNegativesLast);
    Check({Type::INT8, ENCODING_ORDERED, form}, kAll, kAscending);
    Check({Type::INT8, ENCODING_PHOENIX, form}, kAll, kAscending);
    Check(Stored(Type::INT8, ENCODING_PHOENIX, form).Unsigned(), kAll, kAscending);
  }
  Check(Stored(Type::INT8, ENCODING_BINARY, Codec::INT64).FromMax(), kAll, kDescending);
  Check(Stored(Type::INT8, ENCODING_ORDERED, Codec::INT64).FromMax(), kAll, kNone);
  Check(Stored(Type::INT8, ENCODING_BINARY, Codec::INT32).Reversed(), kEquality, kNone);
  Check(Text(Type::INT8), kEquality, kNone);
  Check(Text(Type::INT8).Width(4).Reversed(), kEquality, kNone);
  for (const uint32_t width : {1, 3, 19, 25}) Check(Text(Type::INT8).Width(width), kAll, kNone);
  Check(Text(Type::INT8, Codec::INT64).FromMax(), kAll, kDescending);
  Check(Text(Type::INT8, Codec::INT64).FromMax().Width(19), kAll, kDescending);
  Check({Type::INT8, ENCODING_HIVE, Codec::INT8}, kEquality, kNone);
}

TEST(KeyPartRanges, OfDecimalsAndFloats) {
  for (const plan::Encoding encoding : {ENCODING_ORDERED, ENCODING_PHOENIX}) {
    Check({Type::NUMERIC, encoding, Codec::DECIMAL},
          encoding == ENCODING_PHOENIX ? kAll : kEquality, kAscending);
    Check({Type::INT8, encoding, Codec::DECIMAL}, kAll, kAscending);
    Check({Type::NUMERIC, encoding, Codec::INT16}, kEquality, kAscending);
  }
  for (const Codec::Form form : {Codec::FLOAT32, Codec::FLOAT64}) {
    Check({Type::FLOAT8, ENCODING_ORDERED, form}, kAll, kAscending);
    Check({Type::FLOAT8, ENCODING_PHOENIX, form}, kAll, kAscending);
    Check(Stored(Type::FLOAT8, ENCODING_PHOENIX, form).Unsigned(), kAll, kNone);
    Check({Type::FLOAT8, ENCODING_BINARY, form}, kAll, kNone);
  }
  const Stored big_decimal(Type::NUMERIC, ENCODING_BINARY, Codec::DECIMAL);
  EXPECT_EQ(PartsComparing(big_decimal, plan::EQUAL, ParseDecimal("1.0")), Everything());
}

TEST(KeyPartRanges, OfTimes) {
  for (const Kind kind : {Type::DATE, Type::TIMESTAMPTZ}) {
    for (const uint32_t unit : {1, 1000, 1'000'000}) {
      Check(Stored(kind, ENCODING_BINARY, Codec::INT64).Unit(unit).In(Havana()), kAll,
            kNegativesLast);
    }
    Check(Stored(kind, ENCODING_PHOENIX, Codec::INT64).Unit(1000).Unsigned(), kAll, kAscending);
    Check(Stored(kind, ENCODING_BINARY, Codec::INT64).Unit(1000).FromMax(), kAll, kDescending);
    Check(Text(kind, Codec::INT64).Unit(1000).FromMax(), kAll, kDescending);
    Check(Text(kind, Codec::INT64).Unit(kSecond), kEquality, kNone);
  }
  const Stored nanos(Type::TIMESTAMP, ENCODING_PHOENIX, Codec::MILLIS_AND_NANOS);
  Check(nanos, kMostly, kAscending);
  Check(Stored(nanos).Unsigned(), kMostly, kAscending);
  Check(Stored(nanos).Precision(6), kAll, kAscending);

  Check(Text(Type::DATE), kAll, kAscending);
  Check({Type::DATE, ENCODING_HIVE, Codec::TEXT}, kAll, kNone);
  Check(WithLayout(Text(Type::DATE), {TimeField::DAY, TimeField::MONTH, TimeField::YEAR}),
        kEquality, kNone);
  const Stored seconds =
      WithLayout(Text(Type::TIMESTAMPTZ), {TimeField::YEAR, TimeField::MONTH, TimeField::DAY,
                                           TimeField::HOUR, TimeField::MINUTE, TimeField::SECOND});
  Check(seconds, kMostly, kAscending);
  Check(Stored(seconds).In(Havana()), kMostly, kAscending);
}

TEST(KeyPartRanges, OfBooleansAndEnums) {
  Check({Type::BOOLEAN, ENCODING_BINARY, Codec::BOOLEAN}, kAll, kAscending);
  Check({Type::BOOLEAN, ENCODING_PHOENIX, Codec::BOOLEAN}, kAll, kAscending, kNone);
  Check({Type::BOOLEAN, ENCODING_ORDERED, Codec::INT8}, kAll, kAscending);
  Check({Type::BOOLEAN, ENCODING_HIVE, Codec::TEXT}, kAll, kNone);
  Check(Text(Type::BOOLEAN), kAll, kNone);
  for (const char* spelling : {"TRUE", "Y", "1", "on", " t"}) {
    EXPECT_TRUE(Contains(PartsComparing(Text(Type::BOOLEAN), plan::EQUAL, int64_t{1}), spelling));
  }
  Stored labels = Text(Type::ENUM).In(SomeGbk());
  for (const char* text : {"东", "a"}) {
    plan::Label& label = *labels.codec.add_labels();
    label.set_text(text);
    label.set_oid(labels.codec.labels_size() - 1);
  }
  Check(labels, kEquality, kNone);
}

TEST(KeyPartRanges, OfStrings) {
  for (const plan::Encoding encoding :
       {ENCODING_TEXT, ENCODING_ORDERED, ENCODING_PHOENIX, ENCODING_HIVE}) {
    Check({Type::TEXT, encoding, Codec::TEXT}, kAll, kAscending);
  }
  Check(Text(Type::TEXT).Reversed(), kEquality, kNone);
  Check(Text(Type::TEXT).Width(4), kEquality, kNone);
  Check(Text(Type::CHAR).Precision(4), kEquality, kNone);
  Check(Stored(Type::CHAR, ENCODING_HIVE, Codec::TEXT).Precision(4), kEquality, kNone);
  Check(Text(Type::TEXT).In(SomeGbk()), kMostly, kNone);
  Check(Text(Type::TEXT).In(SomeGbk()).Reversed(), kMostly, kNone);
  Check(Text(Type::BYTEA, Codec::BYTES), kAll, kAscending);
  Check(Text(Type::BYTEA, Codec::BYTES).Width(2), kMostly, kAscending);
  Check({Type::BYTEA, ENCODING_PHOENIX, Codec::ESCAPED_BYTES}, kEquality, kAscending);
  Check({Type::BYTEA, ENCODING_ORDERED, Codec::COPIED_BYTES}, kEquality, kAscending);
  Check({Type::BYTEA, ENCODING_ORDERED, Codec::BYTES}, kEquality, kNone);
  Check({Type::BYTEA, ENCODING_HIVE, Codec::BYTES}, kEquality, kNone);
  Check(Text(Type::UUID), kAll, kAscending);
  Check({Type::UUID, ENCODING_BINARY, Codec::BYTES}, kAll, kAscending);
  Check({Type::UUID, ENCODING_ORDERED, Codec::BYTES}, kAll, kAscending);
}

// Returns how many rows the ranges leave out. `matches` lists the texts that the pattern accepts.
size_t CheckLike(const StoredType& stored, const std::string& pattern,
                 const std::vector<std::string_view>& matches) {
  const RangeSet ranges = PartsLike(stored, pattern);
  size_t skipped = 0;
  for (const KeyedRow& row : RowsOf(stored)) {
    if (Contains(ranges, row.bytes)) continue;
    ++skipped;
    EXPECT_EQ(std::ranges::count(matches, std::get<std::string_view>(row.value)), 0)
        << pattern << " " << Printable(row.bytes);
  }
  return skipped;
}

TEST(KeyPartRanges, OfPatterns) {
  for (Stored stored : {Text(Type::TEXT), Text(Type::TEXT).Width(6), Text(Type::TEXT).In(SomeGbk()),
                        Stored(Type::TEXT, ENCODING_ORDERED, Codec::TEXT)}) {
    for (const bool descending : {false, true}) {
      stored.Canonical().Descending(descending);
      EXPECT_GT(CheckLike(stored, "ab%", {"ab", "abc", "abcd", "abcde"}), 12);
      EXPECT_GT(CheckLike(stored, "东_", {"东京"}), 12);
      EXPECT_GT(CheckLike(stored, "a\\%", {"a%"}), 12);
      EXPECT_GT(CheckLike(stored, "a %", {"a ", "a b"}), 8);
      EXPECT_EQ(CheckLike(stored, "%a", {"a", "€a", "ba"}), 0);
    }
  }
  for (Stored stored : {Text(Type::TEXT), Text(Type::TEXT).In(SomeGbk())}) {
    stored.Canonical().Reversed();
    EXPECT_GT(CheckLike(stored, "%a", {"a", "€a", "ba"}), 12);
    EXPECT_GT(CheckLike(stored, "a_cd", {"abcd"}), 12);
    EXPECT_GT(CheckLike(stored, "%东京", {"东京"}), 12);
    EXPECT_EQ(CheckLike(stored, "ab%", {"ab", "abc", "abcd", "abcde"}), 0);
  }
  EXPECT_GT(CheckLike(Text(Type::CHAR).Precision(4).Canonical(), "é   ", {"é"}), 12);
}

}  // namespace
}  // namespace hbase_fdw
