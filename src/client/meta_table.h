// How hbase:meta lists a table: a row named after it that holds its state, then one for each
// region.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/region_map.h"
#include "client/row_page.h"
#include "client/transport.h"

namespace hbase_fdw {

// What a message that HBase has stored starts with.
inline constexpr std::string_view kProtobufMagic = "PBUF";
inline constexpr const char* kMetaTable = "hbase:meta";

Region MetaRegion(const Address& server);

// Reads all the table's rows in one page.
ScanOptions MetaScan(const std::string& table);

// Throws if the table is missing or disabled.
std::vector<Region> ReadRegions(const std::string& table, const RowPage& meta_rows);

// Those that have an open region, going by the columns info:server and info:state.
std::set<Address> ReadServers(const RowPage& meta_rows);

}  // namespace hbase_fdw
