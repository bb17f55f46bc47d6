// Keys and values are arbitrary bytes in a std::string, whose order is HBase's.
#pragma once

#include <cstddef>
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

// Unlike isalnum(), the same in every locale.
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

}  // namespace hbase_fdw
