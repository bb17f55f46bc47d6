// Runs a function that blocks in a child process, so that the wait for it can be cancelled.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

namespace hbase_fdw::net {

class Errand {
 public:
  // The function sees a copy of this process's memory, and none of its files.
  explicit Errand(const std::function<std::string()>& work);
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  // Kills the child, if it is still at work.
  ~Errand();

  [[nodiscard]] pollfd socket() const { return {pipe_, POLLIN, 0}; }
  // What the function returned, once it has. That may be cut short, if the child died.
  std::optional<std::string> Poll();

 private:
  pid_t child_ = -1;
  int pipe_ = -1;
  std::string result_;
};

}  // namespace hbase_fdw::net
