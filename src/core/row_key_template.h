// The syntax of the option row_key: literal text with {column} and {function(arguments)} parts.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/salt.h"

namespace hbase_fdw {

// A literal, a column or a salt.
struct TemplatePiece {
  bool is_column;
  // The column's name, the literal's bytes, or the arguments of a salt that follow its columns.
  std::string text;
  std::string function = {};  // in lower case; empty for a literal and a plain column
  std::vector<std::string> salt_columns = {};
  std::optional<Salt> salt = std::nullopt;

  [[nodiscard]] bool IsReversed() const;
  [[nodiscard]] bool IsReversedLong() const;

  bool operator==(const TemplatePiece&) const = default;
};

// Throws if the text is malformed, names no column, or stores one twice.
std::vector<TemplatePiece> ParseRowKeyTemplate(std::string_view text);

// The template of a key that is just this column.
inline std::vector<TemplatePiece> TemplateOfColumn(std::string name) {
  return {{true, std::move(name)}};
}

std::string FormatRowKeyTemplate(std::span<const TemplatePiece> pieces);

// Replaces the names that `is_the_column` accepts, in salts too. Returns whether there were any.
bool RenameInTemplate(std::vector<TemplatePiece>& pieces,
                      const std::function<bool(const std::string&)>& is_the_column,
                      const std::string& new_name);

// Whether the key holds the column, rather than only a salt that is computed from it.
bool IsKeyPart(std::span<const TemplatePiece> pieces, std::string_view name);

}  // namespace hbase_fdw
