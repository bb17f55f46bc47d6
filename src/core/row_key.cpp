#include "core/row_key.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "client/error.h"
#include "core/binary_encoding.h"

namespace hbase_fdw {

uint32_t KeyPiece::Width() const {
  if (type.kind == plan::Type::CHAR) return type.precision.value_or(0);
  if (encoding == plan::ENCODING_BINARY) return BinaryWidth(type.kind);
  if (type.kind == plan::Type::DATE) return std::string_view("2024-01-31").size();
  if (type.kind == plan::Type::UUID) return 2 * kUuidBytes + 4;
  return 0;
}

std::string_view DelimiterAfter(const RowKeyLayout& layout, size_t piece) {
  if (layout[piece].Width() != 0 || piece + 1 == layout.size()) return {};
  return layout[piece + 1].literal;
}

PartOrder OrderOfPart(const RowKeyLayout& layout, size_t piece) {
  const Kind kind = layout[piece].type.kind;
  if (layout[piece].encoding == plan::ENCODING_BINARY &&
      (IsInteger(kind) || IsDateOrTimestamp(kind))) {
    return PartOrder::kNegativesLast;
  }
  // A delimiter keeps the order only if it is below every byte that a value can have.
  const std::string_view delimiter = DelimiterAfter(layout, piece);
  const bool is_ordered = kind == plan::Type::UUID || kind == plan::Type::DATE ||
                          (kind == plan::Type::BYTEA && delimiter.empty()) ||
                          (kind == plan::Type::TEXT && (delimiter.empty() || delimiter[0] == '\0'));
  return is_ordered ? PartOrder::kAscending : PartOrder::kNone;
}

bool SplitRowKey(const RowKeyLayout& layout, std::string_view key,
                 std::span<std::string_view> parts) {
  for (size_t i = 0; i < layout.size(); ++i) {
    size_t size = layout[i].literal.size();
    if (layout[i].IsLiteral()) {
      if (!key.starts_with(layout[i].literal)) return false;
    } else if (size = layout[i].Width(); size == 0) {
      size = i + 1 == layout.size() ? key.size() : key.find(layout[i + 1].literal);
    }
    if (size > key.size()) return false;
    parts[i] = key.substr(0, size);
    key.remove_prefix(size);
  }
  return key.empty();
}

void AppendKeyPart(const RowKeyLayout& layout, size_t piece, std::string_view bytes,
                   std::string& key) {
  if (const uint32_t width = layout[piece].Width(); width != 0 && bytes.size() != width) {
    throw Error(
        sqlstate::kInvalidParameterValue,
        fmt::format("it takes {} bytes, and its place in the row key has {}", bytes.size(), width),
        "", "Change the value, or declare the column as text, with a delimiter after it.");
  }
  // The delimiter may also begin inside the value and end in its own copy.
  const std::string delimiter(DelimiterAfter(layout, piece));
  if (!delimiter.empty() && (std::string(bytes) + delimiter).find(delimiter) != bytes.size()) {
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format(R"(it contains the row key's delimiter "{}")", Printable(delimiter)),
                "", "Change the value, or choose a delimiter that no value contains.");
  }
  key += bytes;
}

std::string PadToWidth(std::string_view text, size_t width) {
  std::string padded(text.substr(0, text.find_last_not_of(' ') + 1));
  if (padded.size() < width) padded.resize(width, ' ');
  return padded;
}

}  // namespace hbase_fdw
