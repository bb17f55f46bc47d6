#include "core/opentsdb/uid_verdicts.h"

namespace hbase_fdw {
namespace {

constexpr int kMaxRuns = 30'000;

}  // namespace

VerdictRuns::VerdictRuns(Verdict of_others) : of_others_(of_others) {
  message_.add_verdicts(of_others);
}

void VerdictRuns::StartRun(uint64_t uid, Verdict verdict) {
  if (verdict == *message_.verdicts().rbegin()) return;
  message_.add_bounds(uid);
  message_.add_verdicts(verdict);
}

bool VerdictRuns::Add(uint64_t uid, Verdict verdict) {
  if (message_.bounds_size() >= kMaxRuns) {
    of_others_ = plan::UidVerdicts::HAND_BACK;
    return false;
  }
  if (next_ && *next_ < uid) StartRun(*next_, of_others_);
  StartRun(uid, verdict);
  next_ = uid == UINT64_MAX ? std::nullopt : std::optional(uid + 1);
  return true;
}

plan::UidVerdicts VerdictRuns::Finish(Verdict if_missing) {
  if (next_) StartRun(*next_, of_others_);
  message_.set_if_missing(if_missing);
  return std::move(message_);
}

}  // namespace hbase_fdw
