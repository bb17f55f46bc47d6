#include <gtest/gtest.h>

#include "client/net/resolver.h"

namespace hbase_fdw::net {
namespace {

TEST(Resolver, AsksNoNameServerAboutAnAddress) {
  for (const char* host : {"127.0.0.2", "::1"}) {
    const Resolver resolver(Address{host, 16020});
    EXPECT_TRUE(resolver.done()) << host;
    EXPECT_NE(resolver.addresses(), nullptr) << host;
  }
}

}  // namespace
}  // namespace hbase_fdw::net
