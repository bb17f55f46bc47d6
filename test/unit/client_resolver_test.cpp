#include <gtest/gtest.h>

#include "client/net/resolver.h"

namespace hbase_fdw::net {
namespace {

constexpr Duration kDeadline = std::chrono::seconds(5);

TEST(Resolver, AsksNoNameServerAboutAnAddress) {
  for (const char* host : {"127.0.0.2", "::1"}) {
    Resolver resolver(Address{host, 16020}, kDeadline);
    EXPECT_TRUE(resolver.Advance({}, {})) << host;
  }
}

TEST(Resolver, GivesTheLastAddressAllTheTimeLeft) {
  Resolver resolver(Address{"127.0.0.2", 16020}, kDeadline);
  ASSERT_TRUE(resolver.Advance({}, {}));
  EXPECT_FALSE(resolver.has_started_turns());
  EXPECT_EQ(resolver.StartNextTurn({}).ai_family, AF_INET);
  EXPECT_FALSE(resolver.has_next());
  EXPECT_EQ(resolver.NextStep({}), kDeadline);
}

}  // namespace
}  // namespace hbase_fdw::net
