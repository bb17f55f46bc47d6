// The one place that waits. All that is under way advances there, together.
#pragma once

#include <poll.h>

#include <cstddef>
#include <span>
#include <vector>

#include "client/call.h"
#include "client/host_process.h"

namespace hbase_fdw::net {

class EventLoop;

// Something with sockets. It is in its loop for as long as it lives, and rests while it has no
// calls. None may be made or destroyed within Advance().
class Activity {
 public:
  explicit Activity(EventLoop& loop);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  virtual ~Activity();

  [[nodiscard]] virtual size_t call_count() const = 0;
  [[nodiscard]] virtual bool is_sending() const = 0;

  // Does all that needs no waiting, given the outcome of a wait for what AddSockets() named, if
  // there was one. This is where calls end.
  virtual void Advance(std::span<const pollfd> sockets, Duration now) = 0;
  virtual void AddSockets(std::vector<pollfd>& sockets) = 0;
  // When Advance() is due even if nothing happens.
  [[nodiscard]] virtual Duration NextDeadline(Duration now) const = 0;

 private:
  EventLoop& loop_;
};

class EventLoop {
 public:
  explicit EventLoop(HostProcess& host) : host_(host) {}

  [[nodiscard]] HostProcess& host() const { return host_; }

  // The clock of every timeout: the time spent in Wait(). It stands still while PostgreSQL works
  // or a cursor lies idle, so a reply that nobody was there to read is not late.
  [[nodiscard]] Duration TimeWaited() const { return time_waited_; }
  // Returns when any call may have ended, and after `limit` at the latest.
  void Wait(Duration limit) { Wait(limit, false); }
  // Whether any call has yet to leave this process whole.
  [[nodiscard]] bool IsSending() const;
  // As Wait(), but it also returns when there is no more to send.
  void WaitToSend(Duration limit) { Wait(limit, true); }

 private:
  friend class Activity;

  void Wait(Duration limit, bool until_sent);

  HostProcess& host_;
  std::vector<Activity*> activities_;
  Duration time_waited_{};
};

}  // namespace hbase_fdw::net
