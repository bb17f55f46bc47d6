// The failure of one attempt, and what can be done about it.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "client/error.h"

namespace hbase_fdw {

enum class Remedy {
  kRelocate,        // the region or its server is gone: look it up again
  kBackOff,         // the server is busy: ask it again later
  kTryAFewTimes,    // it may as well be a bug as a passing fault
  kAwaitName,       // a misspelt host, or one whose name is withdrawn while it restarts
  kWaitForCluster,  // no server answered at all
  kAvoidEndpoint,   // the region does not have the coprocessor
  kGiveUp,
};

// Only this kind of Error is ever retried. It is what the user sees if nothing helps.
class CallError : public Error {
 public:
  CallError(Remedy remedy, Error error) : Error(std::move(error)), remedy_(remedy) {}

  [[nodiscard]] Remedy remedy() const { return remedy_; }

  // HBase 2.5 never admits a batch that is larger than the quota.
  [[nodiscard]] bool asks_for_fewer_rows() const {
    return state() == sqlstate::kConfigurationLimitExceeded;
  }

  // Whether it is known that the request was not carried out.
  [[nodiscard]] bool had_no_effect() const { return had_no_effect_; }
  [[nodiscard]] CallError WithNoEffect(bool is_known = true) const {
    CallError copy = *this;
    copy.had_no_effect_ = is_known;
    copy.is_under_way_ = is_under_way_ && !is_known;
    return copy;
  }

  // Whether it may still be carried out, and so overtake a later request.
  [[nodiscard]] bool is_under_way() const { return is_under_way_; }
  [[nodiscard]] CallError StillUnderWay() const {
    CallError copy = *this;
    copy.is_under_way_ = true;
    return copy;
  }

 private:
  Remedy remedy_;
  bool had_no_effect_ = false;
  bool is_under_way_ = false;
};

// `fault` completes the sentence "The reply ...".
CallError MalformedReply(std::string_view fault);

template <class T>
T ParseMessage(std::string_view bytes) {
  T message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw MalformedReply("holds a message that does not parse");
  }
  return message;
}

// Security could not be set up as the options ask. Trying again would not help.
CallError SecurityFailure(const std::string& message, const std::string& detail,
                          const std::string& hint);

// For a write that must not be made twice.
Error UnknownOutcome(const std::string& table, const Error& cause);

Error MissingTable(const std::string& table);
Error DisabledTable(const std::string& table);

}  // namespace hbase_fdw
