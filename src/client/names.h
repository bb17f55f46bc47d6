// HBase's rules for the names of tables and families.
#pragma once

#include <string>
#include <string_view>

namespace hbase_fdw {

// HBase does not check this before it starts a procedure, which can then not finish.
inline constexpr size_t kMaxDirectoryNameBytes = 255;

// The name as HBase itself writes it: "namespace:table", or bare in the default namespace. Throws
// if HBase would refuse it. All other functions of the client expect names in this form.
std::string NormalizeTableName(std::string_view name);

struct TableNameParts {
  std::string_view name_space;
  std::string_view qualifier;
};
TableNameParts SplitTableName(std::string_view name);
std::string JoinTableName(TableNameParts parts);

// These throw if HBase would refuse the name.
void CheckFamilyName(std::string_view family);
void CheckNamespaceName(std::string_view name);

}  // namespace hbase_fdw
