// Decides whether, and when, to try again.
#pragma once

#include <cstddef>

#include "client/call_error.h"
#include "client/transport.h"

namespace hbase_fdw {

// A cluster that does not answer at all is reported at once to work that is starting. Work that is
// under way waits for it to come back.
enum class Stage { kStarting, kUnderWay };

// The failures of one piece of work since it last made progress.
class Retry {
 public:
  // Sets the time of the next attempt, or throws the Error that ends the work. The timeout starts
  // anew whenever the larger work that this is part of makes progress.
  void NoteFailure(const CallError& failure, const Transport& transport, Stage stage,
                   Duration last_progress = {});

  // By Transport::TimeWaited().
  [[nodiscard]] Duration next_attempt() const { return next_attempt_; }
  [[nodiscard]] Duration TimeFailing(Duration now) const {
    return failures_ == 0 ? Duration() : now - first_failure_;
  }

 private:
  size_t failures_ = 0;
  size_t doubtful_failures_ = 0;
  Duration first_failure_{};
  Duration next_attempt_{};
};

template <class Attempt>
auto WithRetries(Transport& transport, Stage stage, Attempt attempt) {
  Retry retry;
  while (true) {
    try {
      return attempt();
    } catch (const CallError& failure) {
      retry.NoteFailure(failure, transport, stage);
    }
    transport.SleepUntil(retry.next_attempt());
  }
}

}  // namespace hbase_fdw
