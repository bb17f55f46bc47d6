#include <gtest/gtest.h>

#include "client/address.h"
#include "client/names.h"
#include "client_errors.h"

namespace hbase_fdw {
namespace {

TEST(ParseHosts, ReadsNamesAddressesAndPorts) {
  const std::vector<Address> expected = {
      {"rs1", 1}, {"rs-2.example", 16020}, {"::1", 16000}, {"fe80::2", 16020}, {"10.0.0.1", 65535}};
  EXPECT_EQ(ParseHosts(" rs1:1,rs-2.example ,\n[::1]:16000, [fe80::2], 10.0.0.1:65535"), expected);
}

TEST(ParseHosts, RefusesMalformedEntries) {
  for (const char* list :
       {"", " ", "a,", ",a", "a,,b", "a:", ":1", "a:0", "a:65536", "a:-1", "a:+1", "a:1x", "a b",
        "::1", "[::1", "[]:1", "[::1]1", "hbase://a", "a;b"}) {
    EXPECT_EQ(StateThrownBy([&] { ParseHosts(list); }), "HV024") << list;
  }
}

TEST(Address, PutsIpv6InBrackets) {
  EXPECT_EQ((Address{"::1", 5}).ToString(), "[::1]:5");
  EXPECT_EQ((Address{"rs", 5}).ToString(), "rs:5");
}

TEST(NormalizeTableName, DropsOnlyTheDefaultNamespace) {
  EXPECT_EQ(NormalizeTableName("default:t"), "t");
  EXPECT_EQ(NormalizeTableName("Default:t"), "Default:t");
  EXPECT_EQ(NormalizeTableName("_My.table-1"), "_My.table-1");
  EXPECT_EQ(NormalizeTableName("заказы"), "заказы");
}

TEST(NormalizeTableName, RefusesWhatHBaseWould) {
  for (const char* name : {"", ":t", "n:", "a:b:c", "n-s:t", ".t", "-t", "a b", "a,b", "a/b",
                           "zookeeper", "hbase:meta"}) {
    EXPECT_EQ(StateThrownBy([&] { NormalizeTableName(name); }), "HV024") << name;
  }
}

TEST(CheckFamilyName, FollowsHBasesRules) {
  EXPECT_NO_THROW(CheckFamilyName("my family.1"));
  EXPECT_NO_THROW(CheckFamilyName(std::string(127, 'f')));
  for (const std::string& name : std::vector<std::string>{
           "", ".d", "d:q", "a/b", "a\\b", "a\n", "recovered.edits", std::string(128, 'f')}) {
    EXPECT_EQ(StateThrownBy([&] { CheckFamilyName(name); }), "HV024") << name;
  }
}

}  // namespace
}  // namespace hbase_fdw
