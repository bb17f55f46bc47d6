#include "pg/column_codec.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "core/binary_encoding.h"
#include "core/key_part_ranges.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/text_encoding.h"

namespace hbase_fdw {
namespace {

bool UsesTextForm(const ColumnMapping& column) {
  return column.encoding == plan::ENCODING_TEXT && !IsPlainBytes(column.type.kind);
}

// Whether a key range could miss this part, were it spelled in any way but the one we write.
bool HasOtherSpellings(const ColumnMapping& column) {
  return column.key_piece &&
         (UsesTextForm(column) || column.type.precision || column.type.kind == plan::Type::DATE) &&
         NarrowsByEquality({"", column.type, column.encoding});
}

Datum DecodeAnySpelling(const ColumnMapping& column, std::string_view bytes) {
  if (UsesTextForm(column)) return DecodeText(column, bytes);
  return ToDatum(column.type.kind, DecodeBinary(column.type.kind, bytes), column.type_modifier);
}

}  // namespace

Datum DecodeColumn(const ColumnMapping& column, std::string_view bytes) {
  const Datum datum = DecodeAnySpelling(column, bytes);
  if (!HasOtherSpellings(column)) return datum;
  if (const std::string usual = EncodeColumn(column, datum); usual != bytes) {
    throw Error(
        UsesTextForm(column) ? sqlstate::kInvalidTextRepresentation
                             : sqlstate::kInvalidBinaryRepresentation,
        fmt::format(R"(a search for this value would look for "{}" in the key)", Printable(usual)),
        "", "Declare the column with a type that keeps the bytes as they are, such as text.");
  }
  return datum;
}

std::string EncodeColumn(const ColumnMapping& column, Datum datum) {
  if (UsesTextForm(column)) return EncodeText(column, datum);
  const std::optional<Value> value = FromDatum(column.type.kind, datum);
  if (!value) {
    throw Error(sqlstate::kNumericValueOutOfRange, "a BigDecimal cannot be NaN or infinite", "",
                R"(Store NULL instead, or set the column option "encoding" to "text".)");
  }
  std::string bytes = EncodeBinary(column.type.kind, *value);
  if (column.key_piece && column.type.kind == plan::Type::CHAR && column.type.precision) {
    return PadToWidth(bytes, *column.type.precision);
  }
  return bytes;
}

}  // namespace hbase_fdw
