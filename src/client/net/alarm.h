// A pause inside a call. It ends the loop's wait when it is over.
#pragma once

#include "client/net/event_loop.h"

namespace hbase_fdw::net {

class Alarm final : private Activity {
 public:
  Alarm(EventLoop& loop, Duration pause) : Activity(loop), time_(loop.TimeWaited() + pause) {}

  [[nodiscard]] bool has_rung() const { return has_rung_; }

 private:
  [[nodiscard]] size_t call_count() const override { return has_rung_ ? 0 : 1; }
  [[nodiscard]] bool is_sending() const override { return false; }
  void Advance(std::span<const pollfd> /*sockets*/, Duration now) override {
    has_rung_ = now >= time_;
  }
  void AddSockets(std::vector<pollfd>& /*sockets*/) override {}
  [[nodiscard]] Duration NextDeadline(Duration /*now*/) const override { return time_; }

  Duration time_;
  bool has_rung_ = false;
};

}  // namespace hbase_fdw::net
