// Keys and values are arbitrary bytes in a std::string, whose order is HBase's.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace hbase_fdw {

inline constexpr size_t kMaxRowKeyBytes = 32767;

// As the HBase shell prints bytes, with \xNN escapes, and cut short after `limit` of them.
std::string Printable(std::string_view bytes, size_t limit = 200);

// A server's own words, made safe to show in any encoding: one line of ASCII.
std::string PrintableText(std::string_view text, size_t limit = 600);

// Without white space at either end.
std::string_view Trim(std::string_view text);

// Two digits a byte, in lower case.
std::string ToHex(std::string_view bytes);

// Nothing unless all the text is one integer that fits.
template <class T>
std::optional<T> ParseNumber(std::string_view text, int base = 10) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Unlike those of <cctype>, these are the same in every locale.
std::string AsciiLower(std::string_view text);
std::string AsciiUpper(std::string_view text);
inline bool IsAsciiLetterOrDigit(char character) {
  return (character >= '0' && character <= '9') || (character >= 'A' && character <= 'Z') ||
         (character >= 'a' && character <= 'z');
}

// Reads the first sizeof(T) bytes, which the caller knows to be there.
template <class T>
T ReadBigEndian(std::string_view bytes) {
  std::make_unsigned_t<T> bits = 0;
  for (size_t i = 0; i < sizeof(T); ++i) {
    bits = static_cast<decltype(bits)>(bits << 8U | static_cast<unsigned char>(bytes[i]));
  }
  return static_cast<T>(bits);
}

template <class T>
void AppendBigEndian(std::string& out, T value) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(value);
  for (size_t i = sizeof(T); i-- > 0;) out.push_back(static_cast<char>(bits >> (8 * i)));
}

template <class T>
std::string BigEndian(T value) {
  std::string bytes;
  AppendBigEndian(bytes, value);
  return bytes;
}

}  // namespace hbase_fdw
