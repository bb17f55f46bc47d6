// The cells of a family as one string of bytes: CellAddress.MAP of plan.proto.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/row_page.h"

namespace hbase_fdw {

void AppendToCellMap(std::string& map, std::string_view qualifier, std::string_view value);

// Each whole qualifier with its value. They view `map`. Throws if it is malformed.
std::vector<std::pair<std::string_view, std::string_view>> UnpackCellMap(std::string_view map);

// The same with timestamps, as in SeriesRow. The cells that it gives have no row and no family.
void AppendStampedCell(std::string& map, const Cell& cell);
std::vector<Cell> UnpackStampedCells(std::string_view map);

}  // namespace hbase_fdw
