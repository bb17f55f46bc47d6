// Cells as HBase's KeyValueCodec lays them out after a call's message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/row_page.h"
#include "client/row_write.h"

namespace hbase_fdw::rpc {

// The row and the family must be within HBase's limits.
void AppendCell(std::string& block, const Cell& cell, CellAction action = CellAction::kPut);

// Moves `count` cells from the front of `block` to `cells`. They point into the block.
void TakeCells(std::string_view& block, size_t count, std::vector<Cell>& cells);

}  // namespace hbase_fdw::rpc
