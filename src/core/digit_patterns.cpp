#include "core/digit_patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/byte_pattern.h"
#include "core/comparison.h"

namespace hbase_fdw {
namespace {

using patterns::Ahead;
using patterns::kEnd;
using patterns::Literal;
using patterns::NotAhead;
using plan::Type;

constexpr int kMaxDigits = 40;  // on either side of the point

// With no leading zero, and no minus zero.
std::string Digits(int whole, int fraction) {
  return fmt::format(
      R"((?!-0(?!\.0*+[1-9]))-?{}{})",
      whole == 0 ? "0" : fmt::format("(?:0|[1-9][0-9]{{0,{}}})", std::min(whole, kMaxDigits) - 1),
      fraction == 0 ? "" : fmt::format(R"((?:\.[0-9]{{1,{}}})?)", std::min(fraction, kMaxDigits)));
}

std::string Spell(const Decimal& number) {
  const auto digit = [&](int index) {
    return index >= 0 && index < std::ssize(number.digits) ? number.digits[index] : 0;
  };
  std::string text = "0";
  for (int i = 0; i <= number.weight; ++i) text += fmt::format("{:04}", digit(i));
  text += '.';
  for (int i = number.weight + 1; i < std::ssize(number.digits); ++i) {
    text += fmt::format("{:04}", digit(i));
  }
  text.erase(0, std::min(text.find_first_not_of('0'), text.find('.') - 1));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return number.negative && text != "0" ? '-' + text : text;
}

// In the fewest digits. Nothing if they are too many.
std::optional<std::string> Spell(const Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value)) {
    std::array<char, patterns::kMaxBoundBytes> text{};
    const auto [end, error] = std::to_chars(text.data(), text.data() + text.size(),
                                            *number == 0 ? 0.0 : *number, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(*number)) return std::nullopt;
    return std::string(text.data(), end);
  }
  std::string text = Spell(std::get<Decimal>(value));
  if (text.size() > patterns::kMaxBoundBytes) return std::nullopt;
  return text;
}

std::string SameMagnitude(std::string_view digits) {
  const bool has_point = digits.find('.') != std::string_view::npos;
  // Bounded, or each constant of a list could run through the whole of a long cell.
  const std::string zeros = fmt::format("0{{0,{}}}", kMaxDigits);
  return Literal(digits).append(has_point ? zeros : R"((?:\.)" + zeros + ")?").append(kEnd);
}

// Of two numbers with as many digits before the point, the lesser sorts first.
std::string LesserMagnitude(std::string_view digits) {
  const size_t whole = std::min(digits.find('.'), digits.size());
  return patterns::AnyAhead(
      {NotAhead(fmt::format("[0-9]{{{}}}", whole)),
       NotAhead(fmt::format("[0-9]{{{}}}", whole + 1)) + patterns::Below(digits)});
}

}  // namespace

std::optional<std::string> PlainNumbers(const ValueType& type) {
  switch (type.kind) {
    case Type::INT2:
      return Digits(std::numeric_limits<int16_t>::digits10, 0);
    case Type::INT4:
      return Digits(std::numeric_limits<int32_t>::digits10, 0);
    case Type::INT8:
      return Digits(std::numeric_limits<int64_t>::digits10, 0);
    case Type::NUMERIC:
      if (!type.precision) return Digits(kMaxDigits, kMaxDigits);
      if (type.scale < 0 || type.scale > *type.precision) return std::nullopt;
      return Digits(*type.precision - type.scale, type.scale);
    case Type::FLOAT8: {
      // Numbers of so few digits become different doubles.
      constexpr int kExact = std::numeric_limits<double>::digits10;
      return NotAhead(fmt::format("-?[0-9.]{{{}}}", kExact + 1)) + Digits(kExact, kExact);
    }
    default:
      return std::nullopt;
  }
}

std::string PlainNumbersComparing(plan::Function comparison, const Value& value) {
  const std::optional<std::string> text = Spell(value);
  if (!text) return "";
  const bool is_negative = text->starts_with('-');
  const std::string digits = text->substr(is_negative ? 1 : 0);
  const std::string same = SameMagnitude(digits);
  const std::string equal = is_negative ? '-' + same : same;
  if (comparison == plan::EQUAL) return Ahead(equal);

  const std::string lesser = LesserMagnitude(digits);
  const std::string less =
      is_negative ? '-' + NotAhead(lesser) + NotAhead(same) : patterns::AnyAhead({"-", lesser});
  const std::string left =
      AdmitsLess(comparison) == AdmitsEqual(comparison) ? patterns::AnyAhead({less, equal}) : less;
  return AdmitsLess(comparison) ? Ahead(left) : NotAhead(left);
}

}  // namespace hbase_fdw
