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

std::optional<std::string> AttachedJar(const TableAttributes& attributes);

// Both leave other coprocessors alone, and are empty if there is nothing to do. An attachment that
// is replaced keeps its priority and arguments.
AttributeChanges ChangesToAttach(const TableAttributes& attributes, std::string_view jar);
AttributeChanges ChangesToDetach(const TableAttributes& attributes);

TableAttributes AttributesOfNewTable(std::string_view jar);

// What an operator types into the HBase shell to attach it.
std::string ShellCommandToAttach(std::string_view table, std::string_view jar);

}  // namespace hbase_fdw
