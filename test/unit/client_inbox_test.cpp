#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <string>

#include "client/net/inbox.h"

namespace hbase_fdw::net {
namespace {

struct Source final : Stream {
  size_t Send(std::string_view /*bytes*/) override { return 0; }
  size_t Receive(std::span<char> buffer) override {
    most_room = std::max(most_room, buffer.size());
    const size_t count = waiting.copy(buffer.data(), buffer.size());
    waiting.erase(0, count);
    return count;
  }

  std::string waiting;
  size_t most_room = 0;
};

TEST(Inbox, LeavesTheNextMessageInTheStream) {
  Source source;
  Inbox inbox(2);
  source.waiting = "abc";
  EXPECT_FALSE(inbox.Fill(source, 5));
  source.waiting = "defg";
  EXPECT_TRUE(inbox.Fill(source, 5));
  EXPECT_EQ(inbox.Take(), "abcde");
  EXPECT_TRUE(inbox.Fill(source, 2));
  EXPECT_EQ(inbox.bytes(), "fg");
}

TEST(Inbox, AClaimedLengthTakesNoMemory) {
  Source source;
  Inbox inbox(16);
  source.waiting.assign(100, 'x');
  EXPECT_FALSE(inbox.Fill(source, 1U << 30U));
  EXPECT_LE(source.most_room, 100U);
}

TEST(Inbox, KeepsNoMemoryOfAMessageThatWasGivenUp) {
  constexpr size_t kBytes = 8U << 20U;
  const auto memory_held = [] { return mallinfo2().hblkhd + mallinfo2().uordblks; };
  Source source;
  Inbox inbox(kBytes);
  const size_t before = memory_held();
  EXPECT_FALSE(inbox.Fill(source, kBytes));
  inbox.Clear();
  EXPECT_LT(memory_held(), before + (kBytes / 2));
}

}  // namespace
}  // namespace hbase_fdw::net
