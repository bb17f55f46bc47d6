#include "core/page_builder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "client/bytes.h"
#include "client/call_error.h"
#include "core/cell_map.h"
#include "core/vector.h"
#include "core/wide_rows.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

void AppendPart(plan::Strings& strings, CellAddress::Part part, const Cell& cell) {
  switch (part) {
    case CellAddress::TIMESTAMP:
    case CellAddress::NEWEST_TIMESTAMP:
      strings.add_lengths(sizeof(cell.timestamp));
      AppendBigEndian(*strings.mutable_data(), cell.timestamp);
      break;
    case CellAddress::FAMILY:
      AppendString(strings, cell.family);
      break;
    case CellAddress::QUALIFIER:
      AppendString(strings, cell.qualifier);
      break;
    default:
      AppendString(strings, cell.value);
  }
}

// `cells` starts where the map would.
void AppendMap(plan::Strings& strings, const CellAddress& address, std::span<const Cell> cells) {
  std::string& data = *strings.mutable_data();
  const size_t start = data.size();
  for (const Cell& cell : cells) {
    if (cell.family != address.family() || !cell.qualifier.starts_with(address.qualifier())) break;
    AppendToCellMap(data, cell.qualifier, cell.value);
  }
  if (data.size() == start) {
    AppendString(strings, std::nullopt);
  } else {
    strings.add_lengths(static_cast<int32_t>(data.size() - start));
  }
}

void AppendAddressed(plan::Strings& strings, const CellAddress& address,
                     std::span<const Cell> row) {
  if (address.part() == CellAddress::NEWEST_TIMESTAMP) {
    AppendPart(strings, address.part(), *std::ranges::max_element(row, {}, &Cell::timestamp));
    return;
  }
  const ColumnName column(address.family(), address.qualifier());
  const auto found = std::ranges::lower_bound(row, column, {}, &Cell::Column);
  if (address.part() == CellAddress::MAP) {
    AppendMap(strings, address, {found, row.end()});
  } else if (found != row.end() && found->Column() == column) {
    AppendPart(strings, address.part(), *found);
  } else {
    AppendString(strings, std::nullopt);
  }
}

void AddSeriesRow(std::span<const Cell> cells, const std::optional<plan::CellPosition>& after,
                  plan::Page& page) {
  page.set_rows_from_scanner(page.rows_from_scanner() + 1);
  plan::SeriesRow& row = *page.add_series_rows();
  row.set_key(std::string(cells.front().row));
  for (const Cell& cell : cells) AppendStampedCell(*row.mutable_cells(), cell);
  if (after && after->qualifier().size() == sizeof(uint32_t)) {
    row.set_first_offset(ReadBigEndian<uint32_t>(after->qualifier()));
  }
}

}  // namespace

PageBuilder::PageBuilder(const plan::Mapping& mapping, double probability)
    : mapping_(mapping), is_kept_(std::clamp(probability, 0.0, 1.0)) {
  if (probability < 1) random_.emplace(std::random_device()());
}

plan::Page PageBuilder::Build(const RowPage& rows, const KeyRange& span, bool reversed,
                              const std::optional<plan::CellPosition>& after) {
  plan::Page page;
  page.set_status(plan::Page::OK);
  for (int i = 0; i < mapping_.cells_size(); ++i) page.mutable_rows()->add_cells();

  plan::CellPosition position = after.value_or(plan::CellPosition());
  std::string_view previous;
  for (std::span<const Cell> rest = rows.cells; !rest.empty();) {
    const std::span<const Cell> cells = TakeRow(rest);
    const std::string_view key = cells.front().row;
    if (!span.Contains(key) || (!previous.empty() && (key < previous) != reversed)) {
      throw MalformedReply("has a row that is out of order or was not asked for");
    }
    if (!previous.empty()) position.Clear();
    previous = key;
    if (mapping_.has_series()) {
      AddSeriesRow(cells, key == span.start ? after : std::nullopt, page);
    } else if (mapping_.cell_versions() == 0) {
      AddRow(cells, page);
    } else {
      AddEachCell(cells, position, page);
    }
  }
  if (rows.rows_examined) page.set_rows_from_scanner(*rows.rows_examined);
  if (rows.last_key) {
    page.mutable_resume()->set_row(*rows.last_key);
    page.mutable_resume()->set_inclusive(rows.ends_within_row);
    if (rows.ends_within_row) *page.mutable_resume_after() = std::move(position);
  }
  return page;
}

bool PageBuilder::StartRow(std::string_view key, plan::Page& page) {
  page.set_rows_from_scanner(page.rows_from_scanner() + 1);
  if (random_ && !is_kept_(*random_)) return false;
  AppendString(*page.mutable_rows()->mutable_keys(), key);
  page.mutable_rows()->mutable_handed_back()->push_back(1);
  return true;
}

void PageBuilder::AddRow(std::span<const Cell> cells, plan::Page& page) {
  if (!StartRow(cells.front().row, page)) return;
  for (int i = 0; i < mapping_.cells_size(); ++i) {
    AppendAddressed(*page.mutable_rows()->mutable_cells(i), mapping_.cells(i), cells);
  }
}

void PageBuilder::AddEachCell(std::span<const Cell> cells, plan::CellPosition& position,
                              plan::Page& page) {
  for (const Cell& cell : cells) {
    if (cell.Column() != ColumnName(position.family(), position.qualifier())) {
      position.mutable_family()->assign(cell.family);
      position.mutable_qualifier()->assign(cell.qualifier);
      position.set_versions(0);
    }
    position.set_timestamp(cell.timestamp);
    // Versions that an earlier page read may have been deleted since, and uncovered older ones.
    if (position.versions() >= mapping_.cell_versions()) continue;
    position.set_versions(position.versions() + 1);
    if (!StartRow(cell.row, page)) continue;
    for (int i = 0; i < mapping_.cells_size(); ++i) {
      AppendPart(*page.mutable_rows()->mutable_cells(i), mapping_.cells(i).part(), cell);
    }
  }
}

}  // namespace hbase_fdw
