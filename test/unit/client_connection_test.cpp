// What a real server cannot be made to do on cue: reorder, delay, split and garble its replies.
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

#include "client/bytes.h"
#include "client/rpc/connection_pool.h"
#include "client_errors.h"

namespace hbase_fdw::rpc {
namespace {

using namespace std::chrono_literals;

struct Cancelled {};

struct TestProcess final : HostProcess {
  void Wait(std::span<pollfd> sockets, std::chrono::milliseconds timeout) override {
    if (std::exchange(cancel_next_wait, false)) throw Cancelled();
    poll(sockets.data(), sockets.size(), static_cast<int>(timeout.count()));
  }
  bool AcquireDescriptor() noexcept override {
    if (has_spare_descriptor) ++descriptors;
    return has_spare_descriptor;
  }
  void ReleaseDescriptor() noexcept override { --descriptors; }

  bool cancel_next_wait = false;
  bool has_spare_descriptor = true;
  int descriptors = 0;
};

bool IsReadable(int descriptor) {
  pollfd socket{descriptor, POLLIN, 0};
  return poll(&socket, 1, 0) == 1;
}

// Plays the server on the test's own thread, and lets the pool run whenever it has to wait.
class ConnectionTest : public testing::Test {
 protected:
  void SetUp() override {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(address);
    ASSERT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(listen(listener_, 4), 0);
    ASSERT_EQ(getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size), 0);
    address_ = {"localhost", ntohs(address.sin_port)};
  }

  void TearDown() override {
    HangUp();
    close(listener_);
  }

  CallPointer<Reply> Start(std::chrono::milliseconds timeout = 30s, std::string_view cells = {}) {
    return pool_.Start(kClientService, {address_, "t"}, {"Get", wire::Empty(), timeout, cells});
  }

  void RunUntil(const auto& condition) {
    const Duration deadline = network_.TimeWaited() + 10s;
    while (!condition()) {
      if (network_.TimeWaited() > deadline) throw std::runtime_error("the client is stuck");
      network_.Wait(1ms);
    }
  }

  void Accept() {
    RunUntil([&] { return IsReadable(listener_); });
    HangUp();
    peer_ = accept(listener_, nullptr, nullptr);
    EXPECT_EQ(Read(6).substr(0, 4), "HBas");
    Read(ReadBigEndian<uint32_t>(Read(4)));
  }

  void HangUp() {
    if (peer_ >= 0) close(std::exchange(peer_, -1));
  }

  // Shorter if the client closes the connection first.
  std::string Read(size_t size) {
    std::string bytes(size, '\0');
    size_t done = 0;
    while (done < size) {
      RunUntil([&] { return IsReadable(peer_); });
      const ssize_t count = read(peer_, bytes.data() + done, size - done);
      if (count <= 0) break;
      done += count;
    }
    return bytes.substr(0, done);
  }

  uint32_t ReadCallId() {
    const std::string frame = Read(ReadBigEndian<uint32_t>(Read(4)));
    return ParseMessage<wire::RequestHeader>(frame.substr(1, frame[0])).call_id();
  }

  static std::string ReplyFrame(uint32_t call_id, const std::string& message) {
    std::string frame;
    AppendBigEndian(frame, static_cast<uint32_t>(4 + message.size()));
    frame += {2, 8, static_cast<char>(call_id), static_cast<char>(message.size())};
    return frame + message;
  }

  void Write(std::string_view bytes) const {
    ASSERT_EQ(write(peer_, bytes.data(), bytes.size()), bytes.size());
  }

  std::string Await(Call<Reply>& call) {
    std::optional<Reply> reply;
    RunUntil([&] { return (reply = call.Poll()).has_value(); });
    return std::string(reply->message);
  }

  void ExpectCallOnNewConnection() {
    const auto call = Start();
    Accept();
    Write(ReplyFrame(ReadCallId(), "fresh"));
    EXPECT_EQ(Await(*call), "fresh");
  }

  TestProcess process_;
  net::Network network_{{}, process_};
  ConnectionPool pool_{network_};
  int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  int peer_ = -1;
  Address address_;
};

TEST_F(ConnectionTest, MatchesRepliesThatComeInAnyOrderAndInPieces) {
  const auto first = Start();
  const auto second = Start();
  Accept();
  const uint32_t first_id = ReadCallId();
  const uint32_t second_id = ReadCallId();
  for (const char byte : ReplyFrame(second_id, "two") + ReplyFrame(first_id, "one")) {
    process_.cancel_next_wait = true;
    EXPECT_THROW(network_.Wait(1ms), Cancelled);
    Write({&byte, 1});
    network_.Wait(1ms);
  }
  EXPECT_EQ(Await(*first), "one");
  EXPECT_EQ(Await(*second), "two");
}

TEST_F(ConnectionTest, TimeAwayFromTheSocketIsNoTimeout) {
  const auto call = Start(300ms);
  Accept();
  const uint32_t id = ReadCallId();
  std::this_thread::sleep_for(350ms);
  network_.Wait({});
  Write(ReplyFrame(id, "late"));
  EXPECT_EQ(Await(*call), "late");
}

TEST_F(ConnectionTest, ReopensAnIdleConnectionThatTheServerClosed) {
  ExpectCallOnNewConnection();
  HangUp();
  ExpectCallOnNewConnection();
  EXPECT_EQ(process_.descriptors, 1);
}

TEST_F(ConnectionTest, DroppingTheLastCallClosesTheSocket) {
  auto call = Start();
  Accept();
  ReadCallId();
  call.reset();
  EXPECT_EQ(process_.descriptors, 0);
  EXPECT_EQ(Read(1), "");
}

TEST_F(ConnectionTest, DroppingOneCallSparesTheOthers) {
  auto dropped = Start();
  const auto kept = Start();
  Accept();
  const uint32_t dropped_id = ReadCallId();
  const uint32_t kept_id = ReadCallId();
  dropped.reset();
  Write(ReplyFrame(dropped_id, "unwanted") + ReplyFrame(kept_id, "wanted"));
  EXPECT_EQ(Await(*kept), "wanted");
}

TEST_F(ConnectionTest, ADroppedWriteIsNeverCompleted) {
  const std::string cells(32U << 20U, 'x');
  const auto other = Start();
  auto dropped = Start(30s, cells);
  Accept();
  ReadCallId();
  Read(4);
  dropped.reset();
  EXPECT_LT(Read(cells.size()).size(), cells.size());
  EXPECT_EQ(StateThrownBy([&] { Await(*other); }), "08006");
}

TEST_F(ConnectionTest, SilenceTimesOutAndTheNextCallReconnects) {
  const auto call = Start(200ms);
  Accept();
  EXPECT_EQ(StateThrownBy([&] { Await(*call); }), "08006");
  ExpectCallOnNewConnection();
}

TEST_F(ConnectionTest, AReplyToNoCallIsAnError) {
  const auto call = Start();
  Accept();
  Write(ReplyFrame(ReadCallId() + 1, "stray"));
  EXPECT_EQ(StateThrownBy([&] { Await(*call); }), "08P01");
  ExpectCallOnNewConnection();
}

TEST_F(ConnectionTest, RecoversFromHavingNoDescriptor) {
  process_.has_spare_descriptor = false;
  EXPECT_EQ(StateThrownBy([&] { Await(*Start()); }), "53000");
  process_.has_spare_descriptor = true;
  ExpectCallOnNewConnection();
}

}  // namespace
}  // namespace hbase_fdw::rpc
