// What the codecs do beyond the libraries' plain bytes: conversions, options and refusals.
#include "core/codec.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <string>

#include "client/error.h"
#include "stored_types.h"

namespace hbase_fdw {
namespace {

using enum plan::Encoding;
using plan::Codec;
using plan::Type;
using namespace std::string_view_literals;

void ExpectRead(const StoredType& stored, const std::string& bytes,
                const std::optional<Value>& value) {
  std::string scratch;
  EXPECT_EQ(DecodeStored(stored, bytes, scratch), value) << testing::PrintToString(bytes);
}

void ExpectBoth(const StoredType& stored, const std::string& bytes, const Value& value) {
  ExpectRead(stored, bytes, value);
  EXPECT_EQ(EncodeStored(stored, value), bytes);
}

void ExpectUnreadable(const StoredType& stored, const std::string& bytes) {
  std::string scratch;
  EXPECT_THROW(DecodeStored(stored, bytes, scratch), Error) << testing::PrintToString(bytes);
}

void ExpectUnwritable(const StoredType& stored, const Value& value) {
  EXPECT_THROW(EncodeStored(stored, value), Error) << testing::PrintToString(value);
}

Stored Binary(Kind kind, Codec::Form form) { return {kind, ENCODING_BINARY, form}; }
Stored Phoenix(Kind kind, Codec::Form form) { return {kind, ENCODING_PHOENIX, form}; }
Stored Ordered(Kind kind, Codec::Form form) { return {kind, ENCODING_ORDERED, form}; }

TEST(Decimal, ConvertsAsItsDigitsRead) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5'000; ++i) {
    const auto unscaled = static_cast<int64_t>(random()) >> (random() % 64);
    const auto scale = static_cast<int32_t>(random() % 25);
    std::string digits = std::to_string(unscaled);
    digits.insert(unscaled < 0 ? 1 : 0, scale + 1, '0');
    if (scale > 0) digits.insert(digits.size() - scale, ".");
    SCOPED_TRACE(digits);
    const Decimal expected = ParseDecimal(digits);
    ASSERT_EQ(Decimal::FromUnscaled(unscaled, scale), expected);
    ASSERT_EQ(Decimal::FromUnscaled(expected.Unscaled(), scale), expected);
    ASSERT_EQ(Decimal::FromUnscaled(unscaled, 0).ToInteger(), unscaled);
    ASSERT_EQ(expected.ToFloat<double>(), std::stod(digits));
    ASSERT_EQ(expected.Rounded(), std::llround(std::stold(digits)));
    if (unscaled == 0) continue;
    if (scale > 0) digits.erase(digits.find_last_not_of('0') + 1);
    ASSERT_EQ(Decimal::FromBase100(expected.negative, expected.ToBase100()), ParseDecimal(digits));
  }
}

TEST(Codec, ReadsNumbersAsAnAssignmentCastsThem) {
  ExpectRead(Binary(Type::INT4, Codec::FLOAT32), FromHex("40200000"), int64_t{2});     // 2.5
  ExpectRead(Binary(Type::INT4, Codec::DECIMAL), FromHex("00000001e7"), int64_t{-3});  // -2.5
  ExpectBoth(Binary(Type::NUMERIC, Codec::FLOAT32), FromHex("3dcccccd"), ParseDecimal("0.1"));
  ExpectRead(Binary(Type::NUMERIC, Codec::FLOAT64), FromHex("400921fb54442d18"),
             ParseDecimal("3.14159265358979"));
  ExpectBoth(Binary(Type::NUMERIC, Codec::FLOAT64), FromHex("fff0000000000000"), -HUGE_VAL);
  ExpectBoth(Binary(Type::NUMERIC, Codec::INT16), FromHex("ff00"), ParseDecimal("-256"));
  ExpectBoth(Binary(Type::FLOAT4, Codec::DECIMAL), FromHex("0000000101"), double{0.1F});
  ExpectBoth(Phoenix(Type::FLOAT8, Codec::DECIMAL), FromHex("c202182e"), 123.45);
  ExpectBoth(Ordered(Type::BOOLEAN, Codec::INT8), FromHex("2981"), int64_t{1});
  ExpectUnreadable(Binary(Type::INT2, Codec::INT32), FromHex("00008000"));
  ExpectUnreadable(Binary(Type::INT8, Codec::FLOAT32), FromHex("5f000000"));  // 2^63
  ExpectUnreadable(Binary(Type::INT8, Codec::FLOAT32), FromHex("7fc00000"));
  ExpectUnreadable(Binary(Type::FLOAT4, Codec::FLOAT64), FromHex("7fefffffffffffff"));
  ExpectUnreadable(Binary(Type::FLOAT4, Codec::FLOAT64), FromHex("0000000000000001"));
}

TEST(Codec, NeverWritesAnotherNumber) {
  ExpectUnwritable(Binary(Type::INT2, Codec::INT8), int64_t{128});
  ExpectUnwritable(Binary(Type::INT8, Codec::FLOAT64), (int64_t{1} << 53) + 1);
  ExpectUnwritable(Binary(Type::FLOAT8, Codec::FLOAT32), 0.1);
  ExpectUnwritable(Binary(Type::FLOAT8, Codec::INT64), 1.5);
  ExpectUnwritable(Binary(Type::NUMERIC, Codec::INT64), ParseDecimal("1.5"));
  ExpectUnwritable(Binary(Type::NUMERIC, Codec::DECIMAL), std::nan(""));
  ExpectUnwritable(Phoenix(Type::INT4, Codec::INT32).Unsigned(), int64_t{-1});
  ExpectUnwritable(Phoenix(Type::NUMERIC, Codec::DECIMAL), ParseDecimal(std::string(39, '1')));
  ExpectUnwritable(Phoenix(Type::NUMERIC, Codec::DECIMAL),
                   ParseDecimal("1" + std::string(126, '0')));
  ExpectUnwritable(Ordered(Type::NUMERIC, Codec::DECIMAL), ParseDecimal(std::string(32, '1')));
}

TEST(Codec, RefusesBytesOfAnotherShape) {
  ExpectUnreadable(Binary(Type::INT4, Codec::INT32), FromHex("0000000000000001"));
  ExpectUnreadable(Binary(Type::BOOLEAN, Codec::BOOLEAN), "");
  ExpectUnreadable(Binary(Type::UUID, Codec::BYTES), "short");
  for (const char* hex : {"00000002", "7fffffff01", "8000000001"}) {
    ExpectUnreadable(Binary(Type::NUMERIC, Codec::DECIMAL), FromHex(hex));
  }
  for (const char* hex : {"c1", "c100", "c165", "c10201", "3e64", "8102"}) {
    ExpectUnreadable(Phoenix(Type::NUMERIC, Codec::DECIMAL), FromHex(hex));
  }
  for (const char* hex : {"", "18", "1803", "18c8", "180202", "22ffffffffffffffffff02", "2981"}) {
    ExpectUnreadable(Ordered(Type::NUMERIC, Codec::DECIMAL), FromHex(hex));
  }
  ExpectUnreadable(Phoenix(Type::INT4, Codec::INT32).Unsigned(), FromHex("80000000"));
  ExpectUnreadable(Text(Type::TIMESTAMP, Codec::INT64).Unit(1000), "17e9");
}

TEST(Codec, CountsTime) {
  const int64_t time = ParseTime("2023-11-14 22:13:20");
  ExpectBoth(Binary(Type::TIMESTAMP, Codec::INT32).Unit(kSecond), FromHex("6553f100"), time);
  ExpectBoth(Text(Type::TIMESTAMP, Codec::INT64).Unit(1000), "1700000000123", time + 123'000);
  ExpectRead(Text(Type::TIMESTAMP, Codec::INT64).Unit(1), " +1700000000000001", time + 1);
  ExpectRead(Text(Type::DATE, Codec::INT64).Unit(1000), "-1", ParseTime("1969-12-31") / kDay);
  ExpectRead(Text(Type::TIME, Codec::INT64).Unit(1000), "-1", kDay - 1000);
  ExpectBoth(Text(Type::TIME, Codec::INT64).Unit(1000), "1500", int64_t{1'500'000});
  ExpectUnwritable(Text(Type::TIME, Codec::INT64).Unit(1000), kDay);
  const Stored millis = Binary(Type::TIMESTAMP, Codec::INT64).Unit(1000);
  ExpectUnreadable(millis, FromHex("7fffffffffffffff"));
  ExpectUnwritable(millis, int64_t{-1});
  ExpectUnwritable(millis, std::numeric_limits<int64_t>::max());
  ExpectUnwritable(Binary(Type::TIMESTAMP, Codec::INT32).Unit(kSecond), ParseTime("2040-01-01"));
}

TEST(Codec, PutsADateAtItsZonesMidnight) {
  const Stored stored = Text(Type::DATE, Codec::INT64).Unit(kSecond).In(Havana());
  // The second Sunday of March and the first of November, in 2024 and long after the table ends.
  for (const std::string utc :
       {"2024-03-10 05", "2024-03-11 04", "2024-11-02 04", "2024-11-03 05", "1500-01-01 05",
        "9999-03-14 05", "9999-03-15 04", "9999-11-06 04", "9999-11-07 05"}) {
    const int64_t seconds = (ParseTime(utc) - ParseTime("1970-01-01")) / kSecond;
    ExpectBoth(stored, std::to_string(seconds), ParseTime(utc.substr(0, 10)) / kDay);
  }
  ExpectRead(stored, "1700017199", ParseTime("2023-11-14") / kDay);  // 02:59:59 UTC, a day later
}

TEST(Codec, ReadsPhoenixsOddities) {
  const Stored flag = Phoenix(Type::BOOLEAN, Codec::BOOLEAN).Descending();
  ExpectRead(flag, FromHex("00"), int64_t{1});
  ExpectRead(flag, FromHex("01"), int64_t{0});
  const Stored timestamp = Phoenix(Type::TIMESTAMP, Codec::MILLIS_AND_NANOS);
  const int64_t rounded = ParseTime("2023-11-14 22:13:20.123457");
  ExpectRead(timestamp, FromHex("8000018bcfe5687b0006f855"), rounded);  // 456,789 ns
  ExpectRead(timestamp, FromHex("8000018bcfe5687b075bcd15"), rounded);  // 123,456,789 ns
  ExpectRead(timestamp, FromHex("8000018bcfe56800075bcd15"), rounded);
  ExpectUnreadable(Stored(timestamp).Canonical(), FromHex("8000018bcfe56800075bcd15"));
  ExpectUnreadable(timestamp, FromHex("8000018bcfe5687b3b9aca00"));
  ExpectRead(timestamp, "", std::nullopt);
  ExpectBoth(Phoenix(Type::BYTEA, Codec::ESCAPED_BYTES), FromHex("0100ffff"), "\1\0\xFF"sv);
  ExpectUnwritable(Phoenix(Type::TEXT, Codec::TEXT), ""sv);
  ExpectUnwritable(Phoenix(Type::TEXT, Codec::TEXT).Width(4), "é"sv);
}

TEST(Codec, ReadsOrderedBytesEitherWayButInAKey) {
  const Stored stored = Ordered(Type::INT4, Codec::INT32);
  ExpectRead(stored, FromHex("d47ffffffe"), int64_t{1});
  ExpectUnreadable(Stored(stored).Canonical(), FromHex("d47ffffffe"));
  const Stored copied = Ordered(Type::BYTEA, Codec::COPIED_BYTES).Descending();
  EXPECT_EQ(NullBytes(copied), FromHex("faff"));
  ExpectRead(copied, FromHex("faff"), std::nullopt);
  ExpectUnwritable(copied, "a\0"sv);
}

TEST(Codec, ReadsAsHiveDoes) {
  const Stored number(Type::INT2, ENCODING_HIVE_BINARY, Codec::INT16);
  ExpectRead(number, FromHex("01"), std::nullopt);
  ExpectRead(number, FromHex("010203"), int64_t{258});
  for (const char* raw : {"A", "AP8==", "AP8 ", "AA=", "=", "abcd="}) {
    ExpectRead(Stored(Type::BYTEA, ENCODING_HIVE, Codec::BYTES), raw, std::string_view(raw));
  }
  ExpectUnwritable(Stored(Type::TEXT, ENCODING_HIVE, Codec::TEXT), "\\N"sv);
}

TEST(Codec, PadsReversesAndInverts) {
  EXPECT_EQ(EncodeStored(Text(Type::INT4).Width(5), "-42"sv), "-0042");
  ExpectBoth(Text(Type::FLOAT8).Width(5), "NaN  ", "NaN"sv);
  ExpectBoth(Text(Type::TEXT).Width(5).Reversed(), "  éa", "aé"sv);
  ExpectBoth(Text(Type::TEXT).Reversed().Descending(), FromHex("3c569e"), "aé"sv);
  ExpectBoth(Text(Type::TEXT).Reversed().In(SomeGbk()), "\x80\x81@a", "a\x81@\x80"sv);
  ExpectBoth(Binary(Type::INT4, Codec::INT32).Reversed(), FromHex("02010000"), int64_t{258});
  EXPECT_EQ(EncodeStored(Binary(Type::BYTEA, Codec::BYTES).Width(2), "a"sv), FromHex("6100"));
  EXPECT_EQ(EncodeStored(Text(Type::CHAR).Precision(3).Canonical(), "é  "sv), "é ");
  ExpectUnwritable(Text(Type::INT4).Width(2), "-42"sv);
  ExpectUnwritable(Text(Type::TEXT).Width(3), "a "sv);
  ExpectUnreadable(Text(Type::TEXT).Width(3), "ab");
  ExpectUnwritable(Stored(Type::DATE, ENCODING_HIVE, Codec::TEXT).Canonical(), "infinity"sv);
}

TEST(Codec, TakesFromLongMaxValue) {
  const Stored binary = Binary(Type::INT8, Codec::INT64).FromMax();
  ExpectBoth(binary, FromHex("7ffffe74301a9784"), int64_t{1'700'000'000'123});
  ExpectBoth(binary, FromHex("8000000000000000"), int64_t{-1});
  Stored text = Text(Type::INT8, Codec::INT64).FromMax();
  ExpectBoth(text, "9223370336854775684", int64_t{1'700'000'000'123});
  ExpectUnwritable(text, int64_t{-1});
  ExpectUnreadable(text, "7");
  ExpectBoth(text.Width(19), "0000000000000000007", std::numeric_limits<int64_t>::max() - 7);
}

// Any other exception, or a crash, fails the test.
TEST(Codec, ReadsBackWhateverItDecodesFromRandomBytes) {
  std::vector<Stored> all;
  for (const plan::Encoding encoding : {ENCODING_BINARY, ENCODING_ORDERED, ENCODING_PHOENIX}) {
    for (const Codec::Form form : {Codec::INT8, Codec::INT64, Codec::FLOAT32, Codec::DECIMAL}) {
      for (const Kind kind : {Type::INT2, Type::NUMERIC}) all.emplace_back(kind, encoding, form);
    }
    all.emplace_back(Type::BYTEA, encoding, Codec::BYTES);
    all.push_back(Stored(Type::DATE, encoding, Codec::INT64).Unit(1).In(Havana()));
  }
  all.push_back(Ordered(Type::TEXT, Codec::TEXT));
  all.push_back(Phoenix(Type::BYTEA, Codec::ESCAPED_BYTES));
  all.emplace_back(Type::BYTEA, ENCODING_HIVE, Codec::BYTES);
  std::mt19937 random(2);
  const std::string likely = FromHex(
      "00010205081416182229"
      "2c30343738"
      "3e4166808fc1e7ff");
  for (Stored& stored : all) {
    int decoded = 0;
    for (int i = 0; i < 4'000; ++i) {
      stored.Descending(i % 4 == 0);
      std::string bytes(i % 3 == 0 ? random() % 24 : std::array{1, 2, 4, 5, 8, 9}[random() % 6],
                        '\0');
      for (char& byte : bytes)
        byte = random() % 4 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
      std::string scratch;
      std::string again;
      std::optional<Value> value;
      try {
        value = DecodeStored(stored, bytes, scratch);
        if (value) again = EncodeStored(stored, *value);
      } catch (const Error&) {
        continue;
      }
      const auto* number = value ? std::get_if<double>(&*value) : nullptr;
      if (!value || (number != nullptr && std::isnan(*number))) continue;
      ++decoded;
      ExpectRead(stored, again, value);
    }
    // Hardly any 64 random bits fit in 16.
    EXPECT_TRUE(decoded > 0 || stored.type.kind == Type::INT2);
  }
}

}  // namespace
}  // namespace hbase_fdw
