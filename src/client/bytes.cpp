#include "client/bytes.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cstdint>
#include <locale>
#include <span>

namespace hbase_fdw {

std::string Printable(std::string_view bytes, size_t limit) {
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string text;
  for (const char character : bytes.substr(0, limit)) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= ' ' && byte <= '~' && byte != '\\') {
      text += character;
    } else {
      text += {'\\', 'x', kHexDigits[byte >> 4U], kHexDigits[byte & 15U]};
    }
  }
  if (bytes.size() > limit) text += "...";
  return text;
}

std::string PrintableText(std::string_view text, size_t limit) {
  std::string line(text.substr(0, limit));
  for (char& character : line) {
    if (character == '\n' || character == '\t') character = ' ';
    if (character < ' ' || character > '~') character = '?';
  }
  if (text.size() > limit) line += "...";
  return line;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string ToHex(std::string_view bytes) {
  const std::span numbers(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  return fmt::format("{:02x}", fmt::join(numbers, ""));
}

std::string AsciiLower(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string AsciiUpper(std::string_view text) {
  return boost::to_upper_copy(std::string(text), std::locale::classic());
}

}  // namespace hbase_fdw
