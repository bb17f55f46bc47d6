// Lists, creates, changes and drops tables and namespaces.
// See attachment.h for what a `jar` is.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/cluster.h"

namespace hbase_fdw {

struct TableSummary {
  std::string name;
  bool enabled = false;
  // HBase describes a table only to users who may administer it.
  std::optional<std::vector<std::string>> families;
  std::optional<std::string> jar;
};

std::vector<TableSummary> SummarizeTables(Cluster& cluster);

struct NewTable {
  std::string name;
  std::vector<std::string> families;  // these and the keys may repeat, and be in any order
  std::vector<std::string> split_keys;
  std::optional<std::string> jar;
};

void CreateTable(Cluster& cluster, NewTable table);
void DropTable(Cluster& cluster, const std::string& table);
void FlushTable(Cluster& cluster, const std::string& table);
void TruncateTable(Cluster& cluster, const std::string& table);
// Returns false if there was nothing to do.
bool SetEnabled(Cluster& cluster, const std::string& table, bool enabled);

void CreateNamespace(Cluster& cluster, const std::string& name);
void DropNamespace(Cluster& cluster, const std::string& name);

void RefuseSystemTable(const std::string& table);
// Throws unless a region of the table could start there.
void CheckSplitKey(const std::string& table, const std::string& key);

// Both return false if there was nothing to do. Otherwise they call `before_reopening` just before
// the change, which reopens the table's regions.
bool AttachCoprocessor(Cluster& cluster, const std::string& table, const std::string& jar,
                       const std::function<void()>& before_reopening);
bool DetachCoprocessor(Cluster& cluster, const std::string& table,
                       const std::function<void()>& before_reopening);

}  // namespace hbase_fdw
