// The one exception that the wrapper's own code throws. It carries all that a user will see.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace hbase_fdw {

// Five characters, from PostgreSQL's table of error codes.
using SqlState = std::string_view;

namespace sqlstate {
inline constexpr SqlState kUnableToConnect = "08001";
inline constexpr SqlState kConnectionFailure = "08006";
inline constexpr SqlState kOutcomeUnknown = "08007";
inline constexpr SqlState kProtocolViolation = "08P01";
inline constexpr SqlState kFeatureNotSupported = "0A000";
inline constexpr SqlState kNumericValueOutOfRange = "22003";
inline constexpr SqlState kInvalidDatetimeFormat = "22007";
inline constexpr SqlState kNullValueNotAllowed = "22004";
inline constexpr SqlState kDatetimeFieldOverflow = "22008";
inline constexpr SqlState kCharacterNotInRepertoire = "22021";
inline constexpr SqlState kInvalidParameterValue = "22023";
inline constexpr SqlState kInvalidTextRepresentation = "22P02";
inline constexpr SqlState kInvalidBinaryRepresentation = "22P03";
inline constexpr SqlState kNotNullViolation = "23502";
inline constexpr SqlState kUniqueViolation = "23505";
inline constexpr SqlState kInvalidAuthorization = "28000";
inline constexpr SqlState kDependentObjectsStillExist = "2BP01";
inline constexpr SqlState kSerializationFailure = "40001";
inline constexpr SqlState kInsufficientPrivilege = "42501";
inline constexpr SqlState kUndefinedColumn = "42703";
inline constexpr SqlState kUndefinedObject = "42704";
inline constexpr SqlState kDuplicateObject = "42710";
inline constexpr SqlState kWrongObjectType = "42809";
inline constexpr SqlState kUndefinedTable = "42P01";
inline constexpr SqlState kDuplicateTable = "42P07";
inline constexpr SqlState kInvalidTableDefinition = "42P16";
inline constexpr SqlState kInsufficientResources = "53000";
inline constexpr SqlState kConfigurationLimitExceeded = "53400";
inline constexpr SqlState kProgramLimitExceeded = "54000";
inline constexpr SqlState kObjectNotInPrerequisiteState = "55000";
inline constexpr SqlState kFdwError = "HV000";
inline constexpr SqlState kFdwInvalidOptionName = "HV00D";
inline constexpr SqlState kFdwOptionNameNotFound = "HV00J";
inline constexpr SqlState kFdwInvalidAttributeValue = "HV024";
}  // namespace sqlstate

// The message says what failed (lower case, no full stop). The detail gives the facts and the hint
// the next step, as sentences.
class Error : public std::runtime_error {
 public:
  Error(SqlState state, const std::string& message, std::string detail = {}, std::string hint = {})
      : std::runtime_error(message),
        state_(state),
        detail_(std::move(detail)),
        hint_(std::move(hint)) {}

  [[nodiscard]] SqlState state() const { return state_; }
  [[nodiscard]] const std::string& detail() const { return detail_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  SqlState state_;
  std::string detail_;
  std::string hint_;
};

}  // namespace hbase_fdw
