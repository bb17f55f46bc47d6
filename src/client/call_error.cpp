#include "client/call_error.h"

#include <fmt/format.h>

namespace hbase_fdw {

CallError MalformedReply(std::string_view fault) {
  return {Remedy::kGiveUp,
          Error(sqlstate::kProtocolViolation, "received a reply that breaks HBase's protocol",
                fmt::format("The reply {}.", fault),
                "Check that the server is HBase 2.5 or later, and look in its log.")};
}

Error MissingTable(const std::string& table) {
  return {sqlstate::kUndefinedTable, fmt::format("HBase table \"{}\" does not exist", table), "",
          "hbase_tables() lists the tables, whose names are case-sensitive. Correct "
          "\"table_name\", or create the table with hbase_create_table()."};
}

Error DisabledTable(const std::string& table) {
  return {sqlstate::kObjectNotInPrerequisiteState,
          fmt::format("HBase table \"{}\" is disabled", table), "",
          fmt::format("In the HBase shell, run: enable '{}'", table)};
}

}  // namespace hbase_fdw
