#include "executor/row_decoder.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "core/cell_map.h"
#include "core/single_cell.h"
#include "pg/column_codec.h"
#include "pg/guard.h"
#include "pg/messages.h"

namespace hbase_fdw {
namespace {

std::string PlaceOf(const ColumnMapping& column, std::string_view qualifier) {
  switch (column.source) {
    case Source::kKeyPart:
      return "the key part";
    case Source::kWholeKey:
      return "the key";
    case Source::kFamilyName:
      return "a family's name";
    case Source::kQualifier:
      return "a qualifier";
    case Source::kTimestamp:
    case Source::kNewestTimestamp:
      return "a cell's timestamp";
    default:
      return column.family.empty() ? "a cell"
                                   : fmt::format("cell {}:{}", column.family, Printable(qualifier));
  }
}

}  // namespace

RowDecoder::RowDecoder(const TableMapping& table, bool conceals_data, UidNames* names)
    : RowFields(table),
      table_(table),
      conceals_data_(conceals_data),
      names_(names),
      always_needed_(table.on_error == plan::ON_ERROR_IGNORE ? UseAll() : ColumnSet{}),
      decoded_in_(table.columns.empty() ? 0 : table.columns.back().number),
      key_parts_(table.row_key.size()) {}

PageRows RowDecoder::RowsOf(const plan::Page& page) const {
  PageRows rows(page.rows(), mapping().cells_size());
  if (table_.series) ExpectNames(rows);
  return rows;
}

void RowDecoder::Begin(const PageRows& rows, size_t row, TupleTableSlot* slot) {
  rows_ = &rows;
  row_ = row;
  slot_ = slot;
  ++serial_;
  key_fits_.reset();
  is_bad_ = false;
  CallPostgres([&]() noexcept { ExecStoreAllNullTuple(slot); });
  slot->tts_tableOid = table_.relation_id;
  for (const size_t position : always_needed_.fields) DecodeField(position);
}

bool RowDecoder::Decode(const ColumnSet& needs) {
  if (table_.on_error == plan::ON_ERROR_IGNORE) {
    const auto is_value = [&](size_t position) {
      const Source source = (*this)[position].column->source;
      return source == Source::kPointValue || source == Source::kIntValue;
    };
    if (table_.series && !is_bad_ && std::ranges::any_of(needs.fields, is_value)) RefuseRivals();
    return !is_bad_;
  }
  for (const size_t position : needs.fields) DecodeField(position);
  for (const ColumnMapping* column : needs.partial_maps) DecodePartialMap(*column, needs.fields);
  return true;
}

bool RowDecoder::Finish(const ColumnSet& needs) {
  // A corrupt cell leaves the number of points in doubt, whichever columns are needed.
  if (table_.series) {
    RefuseRivals();
    CheckPoint();
  }
  return Decode(needs);
}

std::optional<std::string_view> RowDecoder::BytesOf(size_t position) {
  const plan::Column& column = mapping().columns(static_cast<int>(position));
  if (column.has_cell()) return rows_->Cell(row_, column.cell());
  if (column.has_whole_key()) return rows_->Key(row_);
  return SplitKey() ? std::optional(key_parts_[column.key_piece()]) : std::nullopt;
}

void RowDecoder::DecodeField(size_t position) {
  const Field& field = (*this)[position];
  const ColumnMapping& column = *field.column;
  if (field.entry || std::exchange(decoded_in_[column.number - 1], serial_) == serial_) return;
  std::optional<std::string_view> bytes = BytesOf(position);
  if (table_.series) {
    DecodeOfSeries(column, bytes);
    return;
  }
  if (column.map) {
    FamilyMap::Builder object(*column.map);
    for (const auto& [qualifier, value] : UnpackCellMap(bytes.value_or(""))) {
      AddEntry(object, column, qualifier, value);
    }
    Store(column, {object.Finish(), false});
    return;
  }
  try {
    if (bytes && column.element) bytes = SingleCellElement(*bytes, *column.element);
    if (!bytes && column.if_missing) bytes = *column.if_missing;
    if (bytes) Store(column, DecodeColumn(column.codec, *bytes));
  } catch (const Error& cause) {
    if (!Tolerates()) Refuse(column, column.qualifier, bytes.value_or(""), cause);
  }
}

// It is built anew for each use, so that a bad cell matters only to an expression that names it.
void RowDecoder::DecodePartialMap(const ColumnMapping& column, const std::vector<size_t>& fields) {
  if (decoded_in_[column.number - 1] == serial_) return;  // All of it is there.
  if (table_.series) {
    DecodeSomeTags(column, fields);
    return;
  }
  FamilyMap::Builder object(*column.map);
  for (const size_t position : fields) {
    const Field& field = (*this)[position];
    if (field.column != &column || !field.entry) continue;
    if (const auto bytes = BytesOf(position)) AddEntry(object, column, *field.entry, *bytes);
  }
  Store(column, {object.Finish(), false});
}

void RowDecoder::AddEntry(FamilyMap::Builder& object, const ColumnMapping& column,
                          std::string_view qualifier, std::string_view bytes) {
  try {
    object.Add(qualifier, bytes);
  } catch (const Error& cause) {
    if (!Tolerates()) Refuse(column, qualifier, bytes, cause);
  }
}

void RowDecoder::Store(const ColumnMapping& column, NullableDatum datum) {
  slot_->tts_values[column.number - 1] = datum.value;
  slot_->tts_isnull[column.number - 1] = datum.isnull;
}

bool RowDecoder::SplitKey() {
  if (key_fits_) return *key_fits_;
  const bool fits = SplitRowKey(table_.row_key, rows_->Key(row_), key_parts_);
  if (!fits && !Tolerates()) RefuseKey();
  key_fits_ = fits;
  return fits;
}

bool RowDecoder::Tolerates() {
  if (!std::exchange(is_bad_, true)) ++bad_rows_;
  return table_.on_error != plan::ON_ERROR_STOP;
}

void RowDecoder::ReportBadRows() const {
  if (bad_rows_ == 0) return;
  const char* rows = bad_rows_ == 1 ? "row" : "rows";
  // The count would tell of rows that the user may not see.
  const std::string which = conceals_data_ ? "some rows" : fmt::format("{} {}", bad_rows_, rows);
  const std::string message =
      fmt::format(R"({} {} of foreign table "{}")",
                  table_.on_error == plan::ON_ERROR_IGNORE ? "ignored" : "read bytes as NULL in",
                  which, table_.relation_name);
  Notify(message, "The bytes did not decode.", "The function hbase_check_table shows examples.");
}

void RowDecoder::RefuseKey() const {
  const std::string_view key = rows_->Key(row_);
  throw Error(
      sqlstate::kInvalidBinaryRepresentation,
      fmt::format(R"(could not decode a row key of foreign table "{}")", table_.relation_name),
      conceals_data_ ? ""
                     : fmt::format(R"(In HBase table "{}", the {} bytes of row key "{}" do )"
                                   R"(not fit the template "{}".)",
                                   table_.hbase_name, key.size(), Printable(key),
                                   FormatRowKeyTemplate(table_.row_key_template)),
      "Check the option row_key, and the types and encodings of its columns. To see the "
      "keys as they are, map the whole key to one bytea column.");
}

void RowDecoder::Refuse(const ColumnMapping& column, std::string_view qualifier,
                        std::string_view bytes, const Error& cause) const {
  const std::string message =
      fmt::format(R"(could not decode column "{}" of foreign table "{}" as {})", column.name,
                  table_.relation_name, column.codec.TypeName());
  if (conceals_data_) {
    // The usual hints tell something of the bytes.
    throw Error(cause.state(), message, "", "The table's owner can run hbase_check_table.");
  }
  const std::string hint = cause.hint().empty() ? DecodingHint(column.codec, bytes) : cause.hint();
  throw Error(cause.state(), message,
              fmt::format(R"(In HBase table "{}", row "{}", {} holds "{}": {}.)", table_.hbase_name,
                          Printable(rows_->Key(row_)), PlaceOf(column, qualifier), Printable(bytes),
                          cause.what()),
              hint);
}

}  // namespace hbase_fdw
