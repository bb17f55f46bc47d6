#include "client/retry.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

namespace hbase_fdw {
namespace {

// The first is short because a stale map, the usual cause, is mended by then.
constexpr std::array kPauseMilliseconds = {5, 100, 200, 300, 500, 500, 1000};
constexpr size_t kMaxDoubtfulFailures = 6;

bool IsWorthRetrying(Remedy remedy, Stage stage) {
  if (remedy == Remedy::kWaitForCluster) return stage == Stage::kUnderWay;
  return remedy != Remedy::kGiveUp && remedy != Remedy::kAvoidEndpoint;
}

bool IsDoubtful(Remedy remedy, Stage stage) {
  return remedy == Remedy::kTryAFewTimes ||
         (remedy == Remedy::kAwaitName && stage == Stage::kStarting);
}

}  // namespace

void Retry::NoteFailure(const CallError& failure, const Transport& transport, Stage stage,
                        Duration last_progress) {
  // A plain Error, so that no outer loop starts over.
  const auto final_error = [&](const std::string& detail) {
    return Error(failure.state(), failure.what(), detail, failure.hint());
  };
  if (IsDoubtful(failure.remedy(), stage)) ++doubtful_failures_;
  const Duration now = transport.TimeWaited();
  if (failures_ == 0) first_failure_ = now;
  const bool is_name_overdue = failure.remedy() == Remedy::kAwaitName &&
                               stage == Stage::kStarting &&
                               now - first_failure_ >= transport.options().connect_timeout / 2;
  if (!IsWorthRetrying(failure.remedy(), stage) || is_name_overdue ||
      doubtful_failures_ >= kMaxDoubtfulFailures) {
    throw final_error(failure.detail());
  }

  const std::chrono::milliseconds patience = transport.options().retry_timeout;
  const Duration since = std::max(first_failure_, last_progress);
  // The last attempt begins when the time is up, since the one before may have gone by an old map.
  if (std::max(next_attempt_, since) >= since + patience) {
    throw final_error(fmt::format("{} Attempts made no progress within \"retry_timeout\" ({} ms).",
                                  failure.detail(), patience.count()));
  }
  const std::chrono::milliseconds pause(
      kPauseMilliseconds.at(std::min(failures_++, kPauseMilliseconds.size() - 1)));
  next_attempt_ = std::min<Duration>(now + pause, std::max(now, since + patience));
}

}  // namespace hbase_fdw
