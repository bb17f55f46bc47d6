#include "client/net/event_loop.h"

#include <algorithm>
#include <chrono>

namespace hbase_fdw::net {

Activity::Activity(EventLoop& loop) : loop_(loop) { loop_.activities_.push_back(this); }

Activity::~Activity() { std::erase(loop_.activities_, this); }

bool EventLoop::IsSending() const {
  return std::ranges::any_of(activities_, &Activity::is_sending);
}

void EventLoop::Wait(Duration limit, bool until_sent) {
  struct Watched {
    Activity* activity;
    size_t first_socket;
    size_t socket_count;
  };
  std::vector<Watched> watched;
  std::vector<pollfd> sockets;
  for (Activity* activity : activities_) {
    const size_t calls = activity->call_count();
    if (calls == 0) continue;
    activity->Advance({}, time_waited_);
    if (activity->call_count() < calls) limit = {};
    if (activity->call_count() == 0) continue;
    limit = std::min(limit, activity->NextDeadline(time_waited_) - time_waited_);
    const size_t first_socket = sockets.size();
    activity->AddSockets(sockets);
    watched.push_back({activity, first_socket, sockets.size() - first_socket});
  }
  if (until_sent && !IsSending()) limit = {};

  const auto start = std::chrono::steady_clock::now();
  host_.Wait(sockets, std::chrono::ceil<std::chrono::milliseconds>(std::max(limit, Duration{})));
  time_waited_ += std::chrono::steady_clock::now() - start;

  for (const auto& [activity, first_socket, socket_count] : watched) {
    activity->Advance(std::span(sockets).subspan(first_socket, socket_count), time_waited_);
  }
}

}  // namespace hbase_fdw::net
