#include "client/exceptions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "client/bytes.h"

namespace hbase_fdw {
namespace {

// The server sends no superclasses, so subclasses are listed too. The name decides before
// `do_not_retry`, which some of these set only to stop the Java client from resending the same
// call.
constexpr auto kGone = std::to_array<std::string_view>({
    "LeaseException",
    "MasterNotRunningException",
    "MasterStoppedException",
    "NotServingRegionException",
    "OutOfOrderScannerNextException",
    "RegionMovedException",
    "RegionOpeningException",
    "RegionServerAbortedException",
    "RegionServerStoppedException",
    "ServerNotRunningYetException",
    "UnknownScannerException",
    "WrongRegionException",
});

constexpr auto kBusy = std::to_array<std::string_view>({
    "CallDroppedException",
    "CallQueueTooBigException",
    "MultiActionResultTooLarge",
    "PleaseHoldException",
    "RegionTooBusyException",
    "RetryImmediatelyException",
    "VisibilityControllerNotReadyException",
});

// Inside a Multi reply they come without `do_not_retry`.
constexpr auto kFinal = std::to_array<std::string_view>({
    "ConstraintException",
    "DoNotRetryIOException",
    "FailedSanityCheckException",
    "FatalConnectionException",
    "UnknownServiceException",
    "UnsupportedOperationException",
});

constexpr auto kOverLimit = std::to_array<std::string_view>({
    "QuotaExceededException",
    "RequestTooBigException",
    "RowTooBigException",
    "SpaceLimitingException",
});

bool IsAmong(std::string_view name, const auto& names) {
  return std::ranges::find(names, name) != names.end();
}

// A trace is the class, a colon, the message, and then the frames.
std::string_view MessageOf(const wire::Exception& exception) {
  std::string_view text = exception.stack_trace();
  text = text.substr(0, text.find("\n\tat "));
  const std::string prefix = exception.class_name() + ": ";
  while (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  while (text.ends_with('\n') || text.ends_with('.')) text.remove_suffix(1);
  return text;
}

// HBase's message ends with the table's descriptor, which a reader may have no right to ask for.
Error UnknownFamily(std::string_view message, const std::string& table) {
  constexpr std::string_view kFamilyStart = "{NAME => '";
  std::vector<std::string> families;
  for (size_t at = message.find(kFamilyStart); at != std::string_view::npos;
       at = message.find(kFamilyStart, at)) {
    at += kFamilyStart.size();
    families.push_back(PrintableText(message.substr(at, message.find('\'', at) - at)));
  }
  return {sqlstate::kUndefinedColumn,
          fmt::format("HBase table \"{}\" lacks a family that the foreign table maps", table),
          PrintableText(message.substr(0, message.find(" in region "))) + ".",
          families.empty()
              ? "Set the option \"family\" to one of those that hbase_tables() lists."
              : fmt::format(R"(Set the option "family" to one that the table has: "{}".)",
                            fmt::join(families, "\", \""))};
}

Remedy RemedyFor(std::string_view name, const wire::Exception& exception) {
  if (IsAmong(name, kGone)) return Remedy::kRelocate;
  if (IsAmong(name, kBusy) || exception.server_overloaded()) return Remedy::kBackOff;
  // Any IOException in a scan arrives as this, a corrupt file as well as a closing region.
  if (name == "ScannerResetException") return Remedy::kTryAFewTimes;
  if (IsAmong(name, kFinal) || exception.do_not_retry()) return Remedy::kGiveUp;
  return Remedy::kTryAFewTimes;
}

CallError Translate(std::string_view name, const wire::Exception& exception,
                    const CallSubject& subject) {
  const std::string_view message = MessageOf(exception);
  const std::string& table = subject.table;
  const std::string request =
      table.empty() ? "a request" : fmt::format("a request for table \"{}\"", table);
  const std::string detail = fmt::format("{} answered {}: {}.", subject.server.ToString(),
                                         PrintableText(name), PrintableText(message));
  const auto final_error = [&](SqlState state, const std::string& what, const char* hint) {
    return CallError(Remedy::kGiveUp, Error(state, what, detail, hint));
  };

  if (name == "TableNotFoundException") return {Remedy::kGiveUp, MissingTable(table)};
  if (name == "TableNotEnabledException") return {Remedy::kGiveUp, DisabledTable(table)};
  if (name == "NoSuchColumnFamilyException") {
    return {Remedy::kGiveUp, UnknownFamily(message, table)};
  }
  if (name == "TableExistsException") {
    return final_error(sqlstate::kDuplicateTable,
                       fmt::format("HBase table \"{}\" already exists", table),
                       "Use it as it is, or drop it first with hbase_drop_table().");
  }
  if (name == "NamespaceNotFoundException") {
    return final_error(
        sqlstate::kUndefinedObject,
        table.empty() ? fmt::format("HBase namespace \"{}\" does not exist", PrintableText(message))
                      : fmt::format("the namespace of HBase table \"{}\" does not exist", table),
        R"(hbase_namespaces() lists them, and hbase_create_namespace() makes one. )"
        R"(Tables whose names have none are in "default".)");
  }
  if (name == "NamespaceExistException") {
    return final_error(sqlstate::kDuplicateObject, "the HBase namespace already exists",
                       "hbase_namespaces() lists them.");
  }
  if (name == "AccessDeniedException") {
    return final_error(sqlstate::kInsufficientPrivilege, "HBase denied permission for " + request,
                       "Have an operator grant the right in HBase, or name another HBase user in "
                       "the user mapping's option \"user\".");
  }
  if (IsAmong(name, kOverLimit)) {
    return final_error(sqlstate::kProgramLimitExceeded, request + " exceeds one of HBase's limits",
                       "Make the rows smaller, or have an operator raise the limit.");
  }
  if (name == "RpcThrottlingException") {
    return {
        Remedy::kBackOff,
        Error(sqlstate::kConfigurationLimitExceeded, "an HBase quota holds up " + request, detail,
              R"(Have an operator raise the quota, or raise the option "retry_timeout".)")};
  }
  if (name == "UnknownProtocolException") {
    return {Remedy::kAvoidEndpoint,
            Error(sqlstate::kObjectNotInPrerequisiteState,
                  fmt::format("a region of HBase table \"{}\" lacks the coprocessor", table),
                  detail, "Attach it with hbase_attach_coprocessor().")};
  }
  const Remedy remedy = RemedyFor(name, exception);
  return {remedy,
          Error(remedy == Remedy::kBackOff ? sqlstate::kInsufficientResources : sqlstate::kFdwError,
                "HBase could not serve " + request, detail,
                "That server's log has more. hbase_check() shows the cluster's state.")};
}

}  // namespace

CallError TranslateException(const wire::Exception& exception, const CallSubject& subject) {
  const std::string_view class_name = exception.class_name();
  const std::string_view name = class_name.substr(class_name.rfind('.') + 1);
  const CallError failure = Translate(name, exception, subject);
  // Any other may be the failure of the log, with the edit already in it.
  return failure.WithNoEffect(failure.remedy() != Remedy::kTryAFewTimes);
}

}  // namespace hbase_fdw
