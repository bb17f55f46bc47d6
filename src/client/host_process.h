// What the client needs from the process that it runs in: PostgreSQL, or a test.
#pragma once

#include <poll.h>

#include <chrono>
#include <span>

namespace hbase_fdw {

class HostProcess {
 public:
  virtual ~HostProcess() = default;

  // As poll(2): fills in `revents`, and may return early. This is the client's only way to wait.
  // To cancel it throws, and not necessarily a std::exception, which must pass through unchanged.
  virtual void Wait(std::span<pollfd> sockets, std::chrono::milliseconds timeout) = 0;

  // Asked before a socket is opened. False means that the process has no descriptor to spare.
  [[nodiscard]] virtual bool AcquireDescriptor() noexcept = 0;
  virtual void ReleaseDescriptor() noexcept = 0;
};

}  // namespace hbase_fdw
