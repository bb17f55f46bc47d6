#include "client/call_error.h"

#include <fmt/format.h>

namespace hbase_fdw {

CallError MalformedReply(std::string_view fault) {
  return {Remedy::kGiveUp,
          Error(sqlstate::kProtocolViolation, "received a reply that breaks HBase's protocol",
                fmt::format("The reply {}.", fault),
                "Check that the server is HBase 2.5 or later, and look in its log.")};
}

CallError SecurityFailure(const std::string& message, const std::string& detail,
                          const std::string& hint) {
  return {Remedy::kGiveUp, Error(sqlstate::kInvalidAuthorization, message, detail, hint)};
}

Error UnknownOutcome(const std::string& table, const Error& cause) {
  return {sqlstate::kOutcomeUnknown,
          fmt::format("the outcome of a write to HBase table \"{}\" is unknown", table),
          fmt::format("It was sent, and then {}. {}", cause.what(), cause.detail()),
          "Read the rows to see whether they changed, before you run the statement again."};
}

Error MissingTable(const std::string& table) {
  return {sqlstate::kUndefinedTable, fmt::format("HBase table \"{}\" does not exist", table), "",
          "hbase_tables() lists the tables, whose names are case-sensitive. Correct "
          "\"table_name\", or create the table with hbase_create_table()."};
}

Error DisabledTable(const std::string& table) {
  return {sqlstate::kObjectNotInPrerequisiteState,
          fmt::format("HBase table \"{}\" is disabled", table), "",
          "Enable it with hbase_enable_table()."};
}

}  // namespace hbase_fdw
