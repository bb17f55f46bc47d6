// The option `format`: a to_char pattern.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pg/postgres.h"

namespace hbase_fdw {

// One field with its modifiers, or the plain text between two.
struct PatternPiece {
  enum class Role : uint8_t { kLiteral, kField, kFraction, kOffsetHours, kOffsetMinutes };
  Role role;
  std::string pattern;
};

struct TimeFormat {
  std::string pattern;                  // in the database's encoding
  std::vector<plan::TimeField> layout;  // empty if fields of fixed width cannot express it
  bool has_offset = false;              // from UTC
  std::vector<PatternPiece> pieces;

  [[nodiscard]] bool Has(plan::TimeField::Unit unit) const;
};

inline bool IsLetter(char byte) { return pg_ascii_tolower(byte) != pg_ascii_toupper(byte); }

// Refuses a Java pattern, a likely slip, and a pattern whose meaning depends on the session.
TimeFormat ParseTimeFormat(std::string_view pattern);

}  // namespace hbase_fdw
