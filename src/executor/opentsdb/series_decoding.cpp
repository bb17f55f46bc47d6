// The part of RowDecoder that is about OpenTSDB's points and annotations.
#include "client/bytes.h"
#include "core/opentsdb/point_pages.h"
#include "core/vector.h"
#include "executor/opentsdb/annotation.h"
#include "executor/opentsdb/series_errors.h"
#include "executor/row_decoder.h"
#include "pg/datum.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

UidKind KindIn(CellAddress::Part part) {
  return part == CellAddress::METRIC ? UidKind::kMetric : UidKind::kTagValue;
}

}  // namespace

void RowDecoder::ExpectNames(const PageRows& rows) const {
  names_->MakeRoom();
  for (int cell = 0; cell < mapping().cells_size(); ++cell) {
    const CellAddress::Part part = mapping().cells(cell).part();
    if (part != CellAddress::METRIC && part != CellAddress::TAG && part != CellAddress::TAGS)
      continue;
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::optional<std::string_view> bytes = rows.Cell(row, cell);
      if (!bytes || (row > 0 && bytes == rows.Cell(row - 1, cell))) continue;
      part == CellAddress::TAGS ? names_->ExpectTags(*bytes)
                                : names_->Expect(KindIn(part), ReadUid(*bytes));
    }
  }
}

UidNames::OnNameless RowDecoder::OnNameless(const ColumnMapping& column) {
  return [this, &column](const Error& cause) {
    if (!Tolerates()) throw UndecodedColumn(table_, column, cause, conceals_data_);
  };
}

void RowDecoder::RefuseRivals() const {
  const std::string_view fault = rows_->Cell(row_, kFaultCell).value_or("");
  if (!fault.starts_with(static_cast<char>(PointFault::kDuplicate))) return;
  const auto millis = static_cast<int64_t>(ReadUid(fault.substr(1)));
  throw ConflictingValues(table_, *names_, rows_->Key(row_), millis, conceals_data_);
}

void RowDecoder::CheckPoint() {
  // Under 'ignore' every column is decoded first, also of a point that no condition will pass.
  if (table_.on_error != plan::ON_ERROR_IGNORE) RefuseRivals();
  const std::string_view fault = rows_->Cell(row_, kFaultCell).value_or("");
  if (fault.starts_with(static_cast<char>(PointFault::kCorrupt)) && !Tolerates()) {
    throw CorruptRow(table_, rows_->Key(row_), fault.substr(1), conceals_data_);
  }
}

void RowDecoder::DecodeOfSeries(const ColumnMapping& column,
                                std::optional<std::string_view> bytes) {
  const std::optional<SeriesKey> key = SeriesKey::Split(mapping().series(), rows_->Key(row_));
  const bool is_name = column.source == Source::kMetric || column.source == Source::kTag;
  if (!bytes || !key) {
    if (!is_name || !key) CheckPoint();
  } else if (is_name) {
    const UidKind kind = column.source == Source::kMetric ? UidKind::kMetric : UidKind::kTagValue;
    if (const std::string* name = names_->Name(kind, ReadUid(*bytes), OnNameless(column))) {
      Store(column, {ToDatum(plan::Type::TEXT, std::string_view(*name)), false});
    }
  } else if (column.source == Source::kTags) {
    Store(column, {names_->Tags(*bytes, OnNameless(column)), false});
  } else if (!mapping().series().annotations()) {
    Store(column, DecodeColumn(column.codec, *bytes));
  } else {
    try {
      Store(column, AnnotationField(column.source, *bytes, key->HourMillis()));
    } catch (const Error& cause) {
      if (Tolerates()) return;
      throw CorruptRow(table_, rows_->Key(row_), cause.what(), conceals_data_);
    }
  }
}

void RowDecoder::DecodeSomeTags(const ColumnMapping& column, const std::vector<size_t>& fields) {
  if (!SeriesKey::Split(mapping().series(), rows_->Key(row_))) {
    CheckPoint();
    return;
  }
  std::vector<std::pair<std::string, std::optional<std::string>>> tags;
  for (const size_t position : fields) {
    const Field& field = (*this)[position];
    const auto uid = field.column == &column ? BytesOf(position) : std::nullopt;
    if (!field.entry || !uid) continue;
    const std::string* name = names_->Name(UidKind::kTagValue, ReadUid(*uid), OnNameless(column));
    tags.emplace_back(*field.entry, name ? std::optional(*name) : std::nullopt);
  }
  Store(column, {TagsObject(tags), false});
}

}  // namespace hbase_fdw
