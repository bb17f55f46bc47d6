#include "import/type_guess.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "client/bytes.h"
#include "pg/legible_text.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxNumberDigits = 38;

bool IsDigit(char character) { return character >= '0' && character <= '9'; }

bool IsControl(unsigned char byte) {
  return (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') || byte == 0x7F;
}

// With each digit as a 9.
std::string ShapeOf(std::string_view text) {
  std::string shape(text);
  std::ranges::replace_if(shape, IsDigit, '9');
  return shape;
}

// A plus, a leading zero or an exponent would be lost, as would the sign of a zero.
std::string_view NumberType(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const std::string_view whole = digits.substr(0, digits.find('.'));
  const std::string_view fraction = digits.substr(std::min(whole.size() + 1, digits.size()));
  if (whole.empty() || digits.ends_with('.') || digits.size() > kMaxNumberDigits ||
      !std::ranges::all_of(whole, IsDigit) || !std::ranges::all_of(fraction, IsDigit) ||
      (whole.size() > 1 && whole.starts_with('0')) ||
      (text != digits && digits.find_first_not_of("0.") == std::string_view::npos)) {
    return "text";
  }
  return ParseNumber<int64_t>(text) ? "bigint" : "numeric";
}

std::string_view TimeType(std::string_view text) {
  constexpr std::string_view kDate = "9999-99-99";
  constexpr std::string_view kSeconds = "9999-99-99 99:99:99";
  constexpr std::string_view kMicroseconds = "9999-99-99 99:99:99.999999";
  const auto field = [&](size_t at, size_t size) {
    return std::stoi(std::string(text.substr(at, size)));
  };
  std::string shape = ShapeOf(text.substr(0, 2 * kMicroseconds.size()));
  if (!shape.starts_with(kDate) || field(0, 4) == 0 ||
      !(std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2)).ok()) {
    return "text";
  }
  if (shape == kDate) return "date";
  if (shape[kDate.size()] == 'T') shape[kDate.size()] = ' ';
  const bool is_utc = shape.ends_with('Z');
  if (is_utc) shape.pop_back();
  if (!shape.starts_with(kSeconds) || !kMicroseconds.starts_with(shape) || shape.ends_with('.') ||
      field(11, 2) >= 24 || field(14, 2) >= 60 || field(17, 2) >= 60) {
    return "text";
  }
  return is_utc ? "timestamptz" : "timestamp";
}

std::string_view SpeltType(std::string_view text) {
  if (text == "true" || text == "false") return "boolean";
  const std::string_view number = NumberType(text);
  return number != "text" ? number : TimeType(text);
}

// As a float it would be below 1e-19 or beyond 1e19, or NaN. Nor is its sign bit flipped.
bool IsSmallInteger(std::string_view bytes) {
  if (bytes.empty()) return false;
  const auto first = static_cast<signed char>(bytes.front());
  return first >= -0x20 && first < 0x20;
}

// Bytes.toBytes(BigDecimal) starts with the scale, as an int.
bool MayBeBigDecimal(std::string_view bytes) {
  return bytes.size() > sizeof(int32_t) && bytes.starts_with(std::string_view("\0\0\0", 3)) &&
         static_cast<unsigned char>(bytes[3]) <= kMaxNumberDigits;
}

TypeGuess GuessNumber(size_t width, bool is_small) {
  std::vector<std::string> types = {"smallint"};
  if (width == sizeof(int32_t)) types = {"integer", "real"};
  if (width == sizeof(int64_t)) types = {"bigint", "double precision"};
  TypeGuess guess{"bytea", true,
                  fmt::format("Each sampled value has {} bytes, which could be of type {}.", width,
                              fmt::join(types, " or ")),
                  types};
  if (is_small) {
    guess.type = types.front();
    guess.alternatives.erase(guess.alternatives.begin());
  }
  return guess;
}

}  // namespace

bool IsPlainText(std::string_view bytes) {
  return std::ranges::none_of(bytes, IsControl) && TryFromUtf8(bytes);
}

void TypeEvidence::Add(std::string_view bytes) {
  if (widths_.size() < 2) widths_.insert(bytes.size());
  is_text_ = is_text_ && IsPlainText(bytes);
  if (is_text_) spelt_types_.insert(SpeltType(bytes));
  has_control_bytes_ = has_control_bytes_ || std::ranges::any_of(bytes, IsControl);
  is_small_ = is_small_ && IsSmallInteger(bytes);
  is_boolean_ = is_boolean_ && bytes.size() == 1 && (bytes[0] == '\0' || bytes[0] == '\xFF');
  is_big_decimal_ = is_big_decimal_ && MayBeBigDecimal(bytes);
}

TypeGuess TypeEvidence::Guess() const {
  if (is_text_ && spelt_types_.size() == 1) return {std::string(*spelt_types_.begin())};
  if (is_text_ && spelt_types_ == std::set<std::string_view>{"bigint", "numeric"}) {
    return {"numeric"};
  }
  return GuessWithoutParsing();
}

TypeGuess TypeEvidence::GuessWithoutParsing() const {
  if (is_text_) return {"text"};
  if (is_boolean_) return {"boolean", true};
  const size_t width = widths_.size() == 1 ? *widths_.begin() : 0;
  if (width == sizeof(int16_t) || width == sizeof(int32_t) || width == sizeof(int64_t)) {
    // Text in another charset may have one width too, and any first byte.
    return GuessNumber(width, is_small_ && has_control_bytes_);
  }
  if (is_big_decimal_) {
    return {"bytea", true, "Each sampled value could be a Java BigDecimal.", {"numeric"}};
  }
  if (has_control_bytes_) return {"bytea"};
  return {"bytea",
          false,
          "The sampled values could be text, but not in UTF-8 that this database can hold.",
          {"text"},
          true};
}

}  // namespace hbase_fdw
