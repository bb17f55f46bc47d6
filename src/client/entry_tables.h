// Where HBase keeps an index: its definition in an attribute of the data table, and its entries in
// a table of their own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/cluster.h"
#include "index.pb.h"

namespace hbase_fdw {

// The attribute that marks a table of entries.
inline constexpr const char* kHoldsEntries = "hbase_fdw.holds_entries";

// The name is in UTF-8. Throws if the table of entries would have too long a name.
std::string EntryTableSuffix(const std::string& table, std::string_view index_name);
bool IsNamedLikeEntryTable(std::string_view table);

// In the order of their tables' names. Of one that cannot be read, only the names are filled in.
std::vector<plan::IndexDefinition> StoredIndexes(const TableDescription& table);

// Those that exist, of the table's indexes.
std::vector<TableDescription> EntryTablesOf(Cluster& cluster, const TableDescription& table);

// Does nothing if it is there.
void CreateEntryTable(Cluster& cluster, const TableDescription& table,
                      const plan::IndexDefinition& index);

// The table's regions reopen.
void AddIndex(Cluster& cluster, const TableDescription& table, const plan::IndexDefinition& index);
void RemoveIndex(Cluster& cluster, const std::string& table, const plan::IndexDefinition& index);

}  // namespace hbase_fdw
