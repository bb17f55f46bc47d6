// How hbase:meta lists a table: a row named after it that holds its state, then one for each
// region.
#pragma once

#include <string>
#include <vector>

#include "client/region_map.h"
#include "client/row_page.h"
#include "client/transport.h"

namespace hbase_fdw::rpc {

Region MetaRegion(const Address& server);

// Reads all the table's rows in one page.
ScanOptions MetaScan(const std::string& table);

// Throws if the table is missing or disabled.
std::vector<Region> ReadRegions(const std::string& table, const RowPage& meta_rows);

}  // namespace hbase_fdw::rpc
