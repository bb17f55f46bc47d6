// Collects what a condition gives for each uid, as runs. Uids are mostly given out in sequence.
#pragma once

#include <cstdint>
#include <optional>

#include "opentsdb.pb.h"

namespace hbase_fdw {

using Verdict = plan::UidVerdicts::Verdict;

class VerdictRuns {
 public:
  explicit VerdictRuns(Verdict of_others);

  // The uids must ascend. Returns false once there are too many runs to send with every page: the
  // uids that follow are then handed back.
  bool Add(uint64_t uid, Verdict verdict);
  plan::UidVerdicts Finish(Verdict if_missing);

 private:
  void StartRun(uint64_t uid, Verdict verdict);

  Verdict of_others_;
  std::optional<uint64_t> next_ = 0;  // the first uid without a verdict
  plan::UidVerdicts message_;
};

}  // namespace hbase_fdw
