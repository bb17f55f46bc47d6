#include "executor/row_encoder.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "pg/column_codec.h"
#include "pg/guard.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace hbase_fdw {
namespace {

// HBase has no row without a cell, and mishandles an empty qualifier.
constexpr const char* kMarkerQualifier = "_row";

const char* ShortText(Oid type_id, Datum value) noexcept {
  constexpr int kMaxBytes = 100;
  Oid output = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(type_id, &output, &is_varlena);
  const char* text = OidOutputFunctionCall(output, value);
  const int size = static_cast<int>(strlen(text));
  return size <= kMaxBytes ? text : psprintf("%.*s...", pg_mbcliplen(text, size, kMaxBytes), text);
}

}  // namespace

RowEncoder::RowEncoder(const TableMapping& table)
    : table_(table), key_columns_(table.row_key.size()) {
  const std::string refusal =
      fmt::format(R"(cannot insert into foreign table "{}")", table.relation_name);
  if (table.families.empty()) {
    throw Error(sqlstate::kFdwOptionNameNotFound, refusal,
                "It maps no family, and HBase has no row without a cell.",
                R"(Set the option "family" on the table.)");
  }
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece) {
      key_columns_[*column.key_piece] = &column;
      continue;
    }
    for (const ColumnMapping* other : cell_columns_) {
      if (other->family != column.family || other->qualifier != column.qualifier) continue;
      throw Error(sqlstate::kInvalidTableDefinition, refusal,
                  fmt::format(R"(Columns "{}" and "{}" are both stored in cell {}:{}.)",
                              other->name, column.name, column.family, Printable(column.qualifier)),
                  R"(Give one of them another "qualifier", or write through a table without it.)");
    }
    cell_columns_.push_back(&column);
  }
}

RowWrite RowEncoder::Encode(TupleTableSlot* slot) const {
  CallPostgres([&]() noexcept { slot_getallattrs(slot); });
  RowWrite row{EncodeKey(slot), {}};
  row.cells.reserve(cell_columns_.size());
  for (const ColumnMapping* column : cell_columns_) {
    if (slot->tts_isnull[column->number - 1]) continue;
    try {
      row.cells.push_back({column->family, column->qualifier,
                           EncodeColumn(*column, slot->tts_values[column->number - 1])});
    } catch (const Error& cause) {
      Refuse(*column, slot, cause);
    }
  }
  if (row.cells.empty()) row.cells.push_back({table_.families.front(), kMarkerQualifier, ""});
  return row;
}

std::string RowEncoder::EncodeKey(const TupleTableSlot* slot) const {
  std::string key;
  for (size_t piece = 0; piece < key_columns_.size(); ++piece) {
    const ColumnMapping* column = key_columns_[piece];
    if (column == nullptr) {
      key += table_.row_key[piece].literal;
      continue;
    }
    if (slot->tts_isnull[column->number - 1]) {
      throw Error(sqlstate::kNotNullViolation,
                  fmt::format(R"(null value in column "{}" of foreign table "{}")", column->name,
                              table_.relation_name),
                  "The column is part of the row key.", "Give every part of the key a value.");
    }
    try {
      AppendKeyPart(table_.row_key, piece,
                    EncodeColumn(*column, slot->tts_values[column->number - 1]), key);
    } catch (const Error& cause) {
      Refuse(*column, slot, cause);
    }
  }
  return key;
}

void RowEncoder::Refuse(const ColumnMapping& column, const TupleTableSlot* slot,
                        const Error& cause) const {
  const char* value = CallPostgres(
      [&]() noexcept { return ShortText(column.type_id, slot->tts_values[column.number - 1]); });
  throw Error(cause.state(),
              fmt::format(R"(could not store a value in column "{}" of foreign table "{}")",
                          column.name, table_.relation_name),
              fmt::format(R"(The value is "{}": {}.)", value, cause.what()), cause.hint());
}

}  // namespace hbase_fdw
