// Bytes written in an option as in the HBase shell.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hbase_fdw {

inline constexpr std::string_view kEscapeHint =
    R"(Write a byte as \x and two hexadecimal digits, and a backslash before an x as \x5C.)";

// Replaces each \xNN by its byte. Gives nothing if a \x lacks its two digits.
std::optional<std::string> Unescape(std::string_view text);

}  // namespace hbase_fdw
