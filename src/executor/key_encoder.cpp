#include "executor/key_encoder.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "core/row_key_salts.h"
#include "executor/value_refusal.h"
#include "pg/guard.h"
#include "pg/server_encoding.h"

namespace hbase_fdw {
namespace {

// Gives the salt's inputs that live in cells their fields. False if one has no value.
bool AddCellFields(const TableMapping& table, const KeyPiece& piece, const TupleTableSlot* slot,
                   std::vector<std::string>& fields) {
  for (const SaltInput& input : piece.salt_inputs) {
    if (input.field < table.row_key.size()) continue;
    if (slot->tts_isnull[input.column_number - 1]) return false;
    try {
      fields[input.field] = EncodeColumn(table.Column(input.column_number).codec,
                                         slot->tts_values[input.column_number - 1]);
    } catch (const Error&) {
      return false;
    }
  }
  return true;
}

}  // namespace

KeyEncoder::KeyEncoder(const TableMapping& table)
    : table_(table), columns_(CountFields(table.row_key)) {
  for (const TemplatePiece& piece : table.row_key_template) {
    if (!piece.salt || piece.salt->IsComputed()) continue;
    throw Error(sqlstate::kFeatureNotSupported,
                fmt::format(R"(cannot write to foreign table "{}")", table.relation_name),
                fmt::format("Its row key has the salt {}, whose formula is unknown.",
                            FromUtf8(FormatRowKeyTemplate({&piece, 1}))),
                "Name the formula in the option row_key, or map the salt to a column of its own.");
  }
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece) columns_[*column.key_piece] = &column;
  }
  for (const KeyPiece& piece : table.row_key) {
    const plan::Codec& codec = piece.stored.codec;
    if (codec.opaque() && codec.form() == plan::Codec::BYTES && codec.descending() &&
        piece.separator.starts_with('\0')) {
      throw Error(sqlstate::kFeatureNotSupported,
                  fmt::format(R"(cannot write to foreign table "{}")", table.relation_name),
                  "Its row key has a descending array, in the form of Phoenix before 4.5.",
                  "Upgrade the table's row key with Phoenix's psql.py -u, and import it again.");
    }
    for (const SaltInput& input : piece.salt_inputs) {
      columns_[input.field] = &table.Column(input.column_number);
    }
  }
}

std::string KeyEncoder::Encode(const TupleTableSlot* slot) const {
  const RowKeyLayout& layout = table_.row_key;
  std::vector<std::string> fields(columns_.size());
  for (size_t field = 0; field < fields.size(); ++field) {
    if (columns_[field] != nullptr) fields[field] = EncodeField(field, *columns_[field], slot);
  }
  const auto is_phoenix_null = [&](const ColumnMapping* column) {
    return column == nullptr ||
           (column->codec.stored.codec.empty_is_null() && slot->tts_isnull[column->number - 1]);
  };
  if (const auto first = std::ranges::find_if(columns_, std::identity());
      first != columns_.end() && std::ranges::all_of(columns_, is_phoenix_null)) {
    RefuseNull(**first, "Phoenix has no row key whose parts are all NULL.");
  }
  for (size_t piece = layout.size(); piece-- > 0;) {
    if (layout[piece].salt) fields[piece] = EncodeSalt(piece, fields);
  }
  std::string key = JoinRowKey(layout, fields);
  for (const ColumnMapping& column : table_.columns) {
    if (column.source == Source::kWholeKey) CheckWholeKey(column, slot, key);
  }
  return key;
}

std::string KeyEncoder::EncodeField(size_t field, const ColumnMapping& column,
                                    const TupleTableSlot* slot) const {
  if (slot->tts_isnull[column.number - 1]) {
    if (!column.key_piece) RefuseNull(column, "A salt of the row key is computed from it.");
    std::optional<std::string> null = NullPart(table_.row_key[field]);
    if (!null) RefuseNull(column, "The column is part of the row key.");
    return std::move(*null);
  }
  try {
    std::string bytes = EncodeColumn(column.codec, slot->tts_values[column.number - 1]);
    if (column.key_piece) CheckKeyPart(table_.row_key, field, bytes);
    return bytes;
  } catch (const Error& cause) {
    RefuseValue(table_, column, slot, cause);
  }
}

std::string KeyEncoder::EncodeSalt(size_t piece, const std::vector<std::string>& fields) const {
  std::optional<std::string> salt = ComputeSalt(table_.row_key, piece, fields);
  if (salt) return std::move(*salt);
  RefuseNull(*columns_[table_.row_key[piece].salt_inputs.front().field],
             "A salt of the row key is computed from it.");
}

void KeyEncoder::CheckWholeKey(const ColumnMapping& column, const TupleTableSlot* slot,
                               const std::string& key) const {
  if (slot->tts_isnull[column.number - 1]) return;
  try {
    if (EncodeColumn(column.codec, slot->tts_values[column.number - 1]) == key) return;
    throw Error(sqlstate::kInvalidParameterValue,
                fmt::format(R"(the row's other columns make the key "{}")", Printable(key)), "",
                "Leave this column NULL.");
  } catch (const Error& cause) {
    RefuseValue(table_, column, slot, cause);
  }
}

void KeyEncoder::RefuseNull(const ColumnMapping& column, const char* detail) const {
  throw Error(sqlstate::kNotNullViolation,
              fmt::format(R"(null value in column "{}" of foreign table "{}")", column.name,
                          table_.relation_name),
              detail, "Give every part of the key a value.");
}

ColumnNumbers ColumnsOfKey(const TableMapping& table) {
  ColumnNumbers numbers;
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece || column.source == Source::kWholeKey) numbers.insert(column.number);
  }
  for (const KeyPiece& piece : table.row_key) {
    for (const SaltInput& input : piece.salt_inputs) numbers.insert(input.column_number);
  }
  return numbers;
}

bool ContradictsSalt(const TableMapping& table, const TupleTableSlot* slot, std::string_view key) {
  const RowKeyLayout& layout = table.row_key;
  std::vector<std::string_view> parts(layout.size());
  if (!SplitRowKey(layout, key, parts)) return false;
  std::vector<std::string> fields(parts.begin(), parts.end());
  fields.resize(CountFields(layout));
  for (size_t piece = 0; piece < layout.size(); ++piece) {
    const std::optional<Salt>& salt = layout[piece].salt;
    if (!salt || !AddCellFields(table, layout[piece], slot, fields)) continue;
    if (salt->IsComputed()
            ? ComputeSalt(layout, piece, fields).value_or(fields[piece]) != fields[piece]
            : !std::ranges::binary_search(salt->choices, fields[piece])) {
      return true;
    }
  }
  return false;
}

}  // namespace hbase_fdw
