// How a table's descriptor names the coprocessor: an attribute "coprocessor$N" whose value is
// "jar|class|priority|arguments".
//
// A `jar` here is a path or URI that the region servers can read, or "classpath".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/master.h"

namespace hbase_fdw {

// A region reads its settings from its table's descriptor before the server's configuration.
inline constexpr const char* kAbortOnError = "hbase.coprocessor.abortonerror";

std::optional<std::string> AttachedJar(const TableAttributes& attributes);

// A server keeps the classes that it has loaded from a path, even once the file is replaced. HBase
// takes the path as a pattern, so one that also matches a file that does not exist is a new name.
std::string WithDigest(std::string_view jar, std::string_view digest);
std::string WithoutDigest(std::string_view jar);

// Both leave other coprocessors alone, and are empty if there is nothing to do. An attachment that
// is replaced keeps its priority and arguments.
AttributeChanges ChangesToAttach(const TableAttributes& attributes, std::string_view jar);
AttributeChanges ChangesToDetach(const TableAttributes& attributes);

TableAttributes AttributesOfNewTable(std::string_view jar);

// What an operator types into the HBase shell to attach it.
std::string ShellCommandToAttach(std::string_view table, std::string_view jar);

}  // namespace hbase_fdw
