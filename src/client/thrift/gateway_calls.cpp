#include "client/thrift/gateway_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/bytes.h"
#include "client/exceptions.h"

namespace hbase_fdw::thrift {
namespace {

constexpr std::string_view kSuffix = "Exception";
// These only carry the one that says what happened.
constexpr auto kWrappers =
    std::to_array<std::string_view>({"Exception", "IOException", "RemoteException",
                                     "RemoteWithExtrasException", "RetriesExhaustedException"});

// The gateway sends an exception's message without its class. That of a region server's or the
// master's is a whole trace. Those of the gateway's own client have to be known by their words.
wire::Exception ExceptionOf(const idl::Failure& failure, const std::string& table) {
  const std::string_view message = failure.message;
  wire::Exception exception;
  exception.set_class_name("an error");
  exception.set_stack_trace(failure.message);
  exception.set_do_not_retry(!failure.can_retry);
  if (message == table) exception.set_class_name("TableNotFoundException");
  if (message == table + " is disabled.") exception.set_class_name("TableNotEnabledException");
  const std::string_view words = message.substr(0, message.find("\n\tat "));
  for (size_t at = words.find(kSuffix); at != std::string_view::npos;
       at = words.find(kSuffix, at + 1)) {
    const size_t end = at + kSuffix.size();
    // First, so that no word is walked twice.
    if (!words.substr(end).starts_with(": ")) continue;
    size_t start = at;
    while (start > 0 && IsAsciiLetterOrDigit(words[start - 1])) --start;
    const std::string_view name = words.substr(start, end - start);
    if (std::ranges::count(kWrappers, name) != 0) continue;
    exception.set_class_name(std::string(name));
    exception.set_stack_trace(std::string(message.substr(start)));
    break;
  }
  return exception;
}

}  // namespace

void ReadReply(const ThriftOptions& options, const Reply& reply, const std::string& table,
               const UseClient& receive) try {
  Decode(options, reply.message, receive);
} catch (const idl::Failure& failure) {
  const CallError error = TranslateException(ExceptionOf(failure, table), {reply.gateway, table});
  // It may have done part of a batch, or made an attempt before the one that failed.
  throw error.WithNoEffect(!failure.can_retry && error.remedy() == Remedy::kGiveUp);
} catch (const apache::thrift::TApplicationException& fault) {
  throw CallError(
      Remedy::kTryAFewTimes,
      Error(sqlstate::kFdwError, "the Thrift gateway could not serve a request",
            fmt::format("{} answered: {}.", reply.gateway.ToString(), PrintableText(fault.what())),
            "The gateway's log has more."));
}

CallError Unsupported(std::string_view operation, const char* hint) {
  return CallError(
             Remedy::kGiveUp,
             Error(
                 sqlstate::kFeatureNotSupported,
                 fmt::format("a Thrift gateway cannot {}", operation), "",
                 hint != nullptr ? hint : "Use a server with transport 'rpc', or the HBase shell."))
      .WithNoEffect();
}

}  // namespace hbase_fdw::thrift
