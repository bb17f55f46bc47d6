#include "core/escapes.h"

#include <charconv>

namespace hbase_fdw {

std::optional<std::string> Unescape(std::string_view text) {
  std::string bytes;
  for (size_t at = text.find("\\x"); at != std::string_view::npos; at = text.find("\\x")) {
    const std::string_view digits = text.substr(at + 2, 2);
    unsigned char byte = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), byte, 16).ptr;
    if (end - digits.begin() != 2) return std::nullopt;
    bytes.append(text.substr(0, at)).push_back(static_cast<char>(byte));
    text.remove_prefix(at + 4);
  }
  return bytes.append(text);
}

}  // namespace hbase_fdw
