// Codecs and values for tests, made without the code that they test.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>

#include "core/stored_type.h"

namespace hbase_fdw {

inline constexpr int64_t kSecond = 1'000'000;
inline constexpr int64_t kDay = 86'400 * kSecond;

// A StoredType, changed step by step.
struct Stored : StoredType {
  Stored(Kind kind, plan::Encoding encoding, plan::Codec::Form form) {
    type.kind = kind;
    codec.set_encoding(encoding);
    codec.set_form(form);
    codec.set_empty_is_null(encoding == plan::ENCODING_PHOENIX);
  }
  Stored& Descending(bool descending = true) { return codec.set_descending(descending), *this; }
  Stored& Reversed() { return codec.set_reversed(true), *this; }
  Stored& FromMax() { return codec.set_from_max(true), *this; }
  Stored& Canonical() { return codec.set_canonical(true), *this; }
  Stored& Unsigned() { return codec.set_non_negative(true), *this; }
  Stored& Width(uint32_t width) { return codec.set_width(width), *this; }
  Stored& Unit(uint32_t micros) { return codec.set_micros_per_unit(micros), *this; }
  Stored& Precision(int32_t precision) { return type.precision = precision, *this; }
  Stored& In(const plan::TimeZone& zone) { return time_zone = &zone, *this; }
  Stored& In(const plan::Charset& table) { return charset = &table, *this; }
};

inline std::string FromHex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

// Cuts plain decimal text into groups of four digits.
inline Decimal ParseDecimal(std::string text) {
  Decimal decimal;
  decimal.negative = text.starts_with('-');
  if (decimal.negative) text.erase(0, 1);
  const size_t point = std::min(text.find('.'), text.size());
  std::string whole = text.substr(0, point);
  std::string fraction = text.substr(std::min(point + 1, text.size()));
  decimal.scale = static_cast<int32_t>(fraction.size());
  whole.insert(0, (4 - whole.size() % 4) % 4, '0');
  fraction.append((4 - fraction.size() % 4) % 4, '0');
  decimal.weight = static_cast<int32_t>(whole.size() / 4) - 1;
  const std::string all = whole + fraction;
  for (size_t i = 0; i < all.size(); i += 4) {
    const auto digit = static_cast<int16_t>(std::stoi(all.substr(i, 4)));
    if (digit == 0 && decimal.digits.empty()) {
      --decimal.weight;
    } else {
      decimal.digits.push_back(digit);
    }
  }
  while (!decimal.digits.empty() && decimal.digits.back() == 0) decimal.digits.pop_back();
  if (decimal.digits.empty()) decimal.weight = 0;
  return decimal;
}

// From 2024-01-31[ 12:00:00[.5]] to microseconds since 2000.
inline int64_t ParseTime(std::string text) {
  text += std::string("0000-00-00 00:00:00.000000").substr(text.size());
  const auto field = [&](size_t at, size_t size) { return std::stoi(text.substr(at, size)); };
  const std::chrono::sys_days day = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  const int64_t days = (day - std::chrono::sys_days(std::chrono::year(2000) / 1 / 1)).count();
  return days * kDay + (field(11, 2) * 3600 + field(14, 2) * 60 + field(17, 2)) * kSecond +
         field(20, 6);
}

// As in Havana: 5 hours behind UTC, but 4 from midnight on the second Sunday of March until 01:00
// on the first of November. So one midnight a year is skipped, and one comes twice.
inline const plan::TimeZone& Havana() {
  static const plan::TimeZone kZone = [] {
    using namespace std::chrono;
    plan::TimeZone zone;
    const auto add = [&](sys_days day) {
      zone.add_boundaries(seconds(day - sys_days(2000y / 1 / 1) + 5h).count());
    };
    add(1800y / 1 / 1);
    zone.add_offsets(-5 * 3600);
    for (year each = 2012y; each < 2200y; ++each) {
      add(each / March / Sunday[2]);
      zone.add_offsets(-4 * 3600);
      add(each / November / Sunday[1]);
      zone.add_offsets(-5 * 3600);
    }
    add(2200y / 3 / 1);
    return zone;
  }();
  return kZone;
}

// A few characters of GBK: the euro in one byte, 东 and 京, and 丂, whose second byte is ASCII.
inline const plan::Charset& SomeGbk() {
  static const plan::Charset kCharset = [] {
    plan::Charset charset;
    charset.mutable_single_bytes()->Resize(128, 0);
    charset.set_single_bytes(0, 0x20AC);
    std::string& pairs = *charset.mutable_double_bytes();
    pairs.resize(size_t{2} * 128 * 256);
    for (const auto& [code, point] :
         {std::pair(0xB6AB, "4E1C"), std::pair(0xBEA9, "4EAC"), std::pair(0x8140, "4E02")}) {
      pairs.replace(size_t{2} * (code - 0x8000), 2, FromHex(point));
    }
    return charset;
  }();
  return kCharset;
}

inline Stored Text(Kind kind, plan::Codec::Form form = plan::Codec::TEXT) {
  return {kind, plan::ENCODING_TEXT, form};
}

}  // namespace hbase_fdw
