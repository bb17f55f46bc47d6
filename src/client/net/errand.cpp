#include "client/net/errand.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

#include "client/call_error.h"

namespace hbase_fdw::net {
namespace {

constexpr int kResultDescriptor = 3;

// It must never return or unwind into the parent's code, nor run its exit handlers.
[[noreturn]] void RunAsChild(const std::function<std::string()>& work, int pipe) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(pipe, kResultDescriptor);
  closefrom(kResultDescriptor + 1);
  const std::string result = work();
  for (std::string_view rest = result; !rest.empty();) {
    const ssize_t count = write(kResultDescriptor, rest.data(), rest.size());
    if (count <= 0) break;
    rest.remove_prefix(count);
  }
  _exit(0);
}

CallError CouldNotStart(int error) {
  return {Remedy::kTryAFewTimes,
          Error(sqlstate::kInsufficientResources, "could not start a process to ask for a ticket",
                std::generic_category().message(error) + ".",
                "Raise the system's limits on processes and open files.")};
}

}  // namespace

Errand::Errand(const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw CouldNotStart(errno);
  // The child keeps them blocked, since the handlers are the parent's.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  child_ = fork();
  if (child_ == 0) RunAsChild(work, ends[1]);
  const int error = errno;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  if (child_ < 0) {
    close(ends[0]);
    throw CouldNotStart(error);
  }
  pipe_ = ends[0];
  fcntl(pipe_, F_SETFL, O_NONBLOCK);
}

Errand::~Errand() {
  close(pipe_);
  kill(child_, SIGKILL);
  while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<std::string> Errand::Poll() {
  std::array<char, 4096> buffer{};
  ssize_t count = 0;
  while ((count = read(pipe_, buffer.data(), buffer.size())) > 0)
    result_.append(buffer.data(), count);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
  return std::move(result_);
}

}  // namespace hbase_fdw::net
