#include "core/wide_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "client/bytes.h"
#include "client/endpoint.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

constexpr uint64_t kMaxMapMegabytes = 16;

bool Names(const CellAddress& address, const Cell& cell) {
  if (cell.family != address.family()) return false;
  return address.part() == CellAddress::MAP ? cell.qualifier.starts_with(address.qualifier())
                                            : cell.qualifier == address.qualifier();
}

// Points the cells at a copy of their bytes, which it returns.
std::unique_ptr<const std::string> CopyBytes(std::span<Cell> cells) {
  const auto for_each_part = [&](auto visit) {
    Cell last;
    for (Cell& cell : cells) {
      for (const auto shared : {&Cell::row, &Cell::family}) {
        if (cell.*shared == last.*shared) {
          cell.*shared = last.*shared;
        } else {
          visit(cell.*shared);
        }
      }
      visit(cell.qualifier);
      visit(cell.value);
      last = cell;
    }
  };
  size_t size = 0;
  for_each_part([&](std::string_view part) { size += part.size(); });
  auto buffer = std::make_unique<std::string>(size, '\0');
  char* next = buffer->data();
  for_each_part([&](std::string_view& part) {
    part = {next, part.copy(next, part.size())};
    next += part.size();
  });
  return buffer;
}

}  // namespace

std::span<const Cell> TakeRow(std::span<const Cell>& cells) {
  const auto end =
      std::ranges::find_if(cells, [&](const Cell& cell) { return cell.row != cells.front().row; });
  const std::span<const Cell> row(cells.begin(), end);
  cells = cells.subspan(row.size());
  return row;
}

bool SummarizesRows(const plan::Mapping& mapping) {
  return mapping.has_series() || std::ranges::any_of(mapping.cells(), [](const CellAddress& cell) {
           return cell.part() == CellAddress::MAP || cell.part() == CellAddress::NEWEST_TIMESTAMP;
         });
}

void MapLimit::Charge(std::span<const Cell> cells) {
  if (!SummarizesRows(mapping_)) return;
  for (const Cell& cell : cells) {
    if (cell.row != row_) {
      row_ = cell.row;
      bytes_ = 0;
    }
    const size_t entry = (2 * sizeof(uint32_t)) + cell.qualifier.size() + cell.value.size();
    if (mapping_.has_series()) bytes_ += entry + sizeof(cell.timestamp);
    for (const CellAddress& address : mapping_.cells()) {
      if (address.part() == CellAddress::MAP && Names(address, cell)) bytes_ += entry;
    }
    if (bytes_ <= kMaxMapMegabytes << 20U) continue;
    const bool is_series = mapping_.has_series();
    throw RowTooLarge(
        table_, fmt::format(R"(family "{}" of row "{}" {}, at over {} MB{})",
                            Printable(cell.family), Printable(cell.row),
                            is_series ? kTooLargeForSeries : kTooLargeForJsonb, kMaxMapMegabytes,
                            is_series ? "" : "; read it through a table with layout 'cells'"));
  }
}

void DropUnusedCells(const plan::Mapping& mapping, RowPage& page, size_t first) {
  if (mapping.has_series()) return;
  std::vector<Cell> kept;
  for (std::span<const Cell> rest = std::span(page.cells).subspan(first); !rest.empty();) {
    const std::span<const Cell> row = TakeRow(rest);
    const Cell& newest = *std::ranges::max_element(row, {}, &Cell::timestamp);
    for (const Cell& cell : row) {
      const auto names_it = [&](const CellAddress& address) { return Names(address, cell); };
      if (std::ranges::any_of(mapping.cells(), names_it)) {
        kept.push_back(cell);
      } else if (&cell == &newest) {
        kept.emplace_back(cell).value = {};
      }
    }
  }
  page.buffers.back() = CopyBytes(kept);
  page.cells.resize(first);
  page.cells.insert(page.cells.end(), kept.begin(), kept.end());
}

}  // namespace hbase_fdw
