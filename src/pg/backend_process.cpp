#include "pg/backend_process.h"

#include <climits>
#include <memory>
#include <vector>

#include "pg/guard.h"
#include "pg/versions.h"

extern "C" {
#include <storage/fd.h>
#include <storage/latch.h>
}

namespace hbase_fdw {
namespace {

class Backend final : public HostProcess {
 public:
  void Wait(std::span<pollfd> sockets, std::chrono::milliseconds timeout) override {
    std::vector<WaitEvent> ready(sockets.size() + 2);
    const int capacity = static_cast<int>(ready.size());
    // An error would otherwise leak the set's descriptor. Freeing it cannot fail.
    const std::unique_ptr<WaitEventSet, void (*)(WaitEventSet*)> set(
        CallPostgres([&]() noexcept { return NewWaitEventSet(capacity); }), FreeWaitEventSet);

    ready.resize(CallPostgres([&]() noexcept {
      CHECK_FOR_INTERRUPTS();
      AddWaitEventToSet(set.get(), WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, nullptr);
      AddWaitEventToSet(set.get(), WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, nullptr, nullptr);
      for (pollfd& socket : sockets) {
        socket.revents = 0;
        const uint32 events = ((socket.events & POLLIN) != 0 ? WL_SOCKET_READABLE : 0) |
                              ((socket.events & POLLOUT) != 0 ? WL_SOCKET_WRITEABLE : 0);
        if (events != 0) AddWaitEventToSet(set.get(), events, socket.fd, nullptr, &socket);
      }
      return WaitEventSetWait(set.get(), std::clamp<long>(timeout.count(), 0, INT_MAX),
                              ready.data(), capacity, WaitEventOfHBase());
    }));

    for (const WaitEvent& event : ready) {
      if ((event.events & WL_LATCH_SET) != 0) ResetLatch(MyLatch);
      if (auto* socket = static_cast<pollfd*>(event.user_data)) {
        if ((event.events & WL_SOCKET_READABLE) != 0) socket->revents |= POLLIN;
        if ((event.events & WL_SOCKET_WRITEABLE) != 0) socket->revents |= POLLOUT;
      }
    }
    CallPostgres([]() noexcept { CHECK_FOR_INTERRUPTS(); });
  }

  bool AcquireDescriptor() noexcept override { return AcquireExternalFD(); }
  void ReleaseDescriptor() noexcept override { ReleaseExternalFD(); }
};

}  // namespace

HostProcess& BackendProcess() {
  static Backend backend;
  return backend;
}

}  // namespace hbase_fdw
