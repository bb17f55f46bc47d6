#include <gtest/gtest.h>

#include <string>

#include "client/exceptions.h"
#include "client/region_map.h"
#include "client/rpc/cell_block.h"
#include "client/rpc/framing.h"
#include "client_errors.h"

namespace hbase_fdw::rpc {
namespace {

using namespace std::string_literals;

TEST(Framing, LaysOutARequest) {
  wire::ProcedureId parameter;
  parameter.set_id(9);
  EXPECT_EQ(EncodeRequest(7, {"Get", parameter, std::chrono::milliseconds(100), "xy"}),
            "\0\0\0\x15"                                               // the length of the rest
            "\x0f\x08\x07\x1a\x03Get\x20\x01\x2a\x02\x08\x02\x38\x64"  // the header
            "\x02\x08\x09xy"s);
}

TEST(Framing, TakesAReplyApartAndRefusesEveryPrefixOfIt) {
  const std::string frame = "\x06\x08\x07\x1a\x02\x08\x03\x02\x08\x09xyz";
  const Reply reply = DecodeReply(frame);
  EXPECT_EQ(reply.header.call_id(), 7);
  EXPECT_EQ(ParseMessage<wire::ProcedureId>(reply.message).id(), 9);
  EXPECT_EQ(reply.cell_block, "xyz");
  for (size_t size = 0; size < frame.size(); ++size) {
    EXPECT_EQ(StateThrownBy([&] { DecodeReply(frame.substr(0, size)); }), "08P01") << size;
  }
}

TEST(Framing, RefusesOtherProtocols) {
  EXPECT_EQ(DecodeFrameLength("\0\0\1\2"s), 258);
  for (const std::string& start : {"HTTP"s, "SSH-"s, "\xff\xff\xff\xff"s, "\0\0\0\0"s}) {
    EXPECT_EQ(StateThrownBy([&] { DecodeFrameLength(start); }), "08P01") << start;
  }
}

std::string EncodedCell() {
  return "\0\0\0\x1b\0\0\0\x11\0\0\0\x02"  // the lengths of the rest, the key and the value
         "\0\x03row\x01mq"
         "\x7f\xff\xff\xff\xff\xff\xff\xff\x04vw"s;
}

TEST(CellBlock, WritesAKeyValue) {
  std::string block;
  AppendCell(block, {"row", "m", "q", "vw"});
  EXPECT_EQ(block, EncodedCell());
}

TEST(CellBlock, ReadsOnlyTheCellsAskedFor) {
  const std::string bytes = EncodedCell() + EncodedCell();
  std::string_view block = bytes;
  std::vector<Cell> cells;
  TakeCells(block, 1, cells);
  ASSERT_EQ(cells.size(), 1);
  EXPECT_EQ(cells[0].row, "row");
  EXPECT_EQ(cells[0].family, "m");
  EXPECT_EQ(cells[0].qualifier, "q");
  EXPECT_EQ(cells[0].value, "vw");
  EXPECT_EQ(block, EncodedCell());
}

TEST(CellBlock, RefusesAnyLengthThatOverruns) {
  for (const size_t position : {0, 3, 4, 7, 8, 11, 12, 13, 17}) {
    std::string bytes = EncodedCell();
    bytes[position] = '\xf0';
    std::string_view block = bytes;
    std::vector<Cell> cells;
    EXPECT_EQ(StateThrownBy([&] { TakeCells(block, 1, cells); }), "08P01") << position;
  }
}

CallError Translate(const std::string& name, bool do_not_retry, const std::string& message = "m") {
  wire::Exception exception;
  exception.set_class_name("org.apache.hadoop.hbase." + name);
  exception.set_stack_trace(exception.class_name() + ": " + message + "\n\tat Some.frame()\n");
  exception.set_do_not_retry(do_not_retry);
  return TranslateException(exception, {{"rs", 1}, "t"});
}

TEST(Exceptions, TheClassDecidesBeforeTheFlag) {
  EXPECT_EQ(Translate("NotServingRegionException", false).remedy(), Remedy::kRelocate);
  EXPECT_EQ(Translate("UnknownScannerException", true).remedy(), Remedy::kRelocate);
  EXPECT_EQ(Translate("quotas.RpcThrottlingException", false).remedy(), Remedy::kBackOff);
  EXPECT_EQ(Translate("constraint.ConstraintException", false).remedy(), Remedy::kGiveUp);
  EXPECT_EQ(Translate("exceptions.UnknownProtocolException", true).remedy(),
            Remedy::kAvoidEndpoint);
  EXPECT_EQ(Translate("security.AccessDeniedException", false).remedy(), Remedy::kGiveUp);
  EXPECT_EQ(Translate("NeverHeardOfException", true).remedy(), Remedy::kGiveUp);
  EXPECT_EQ(Translate("NeverHeardOfException", false).remedy(), Remedy::kTryAFewTimes);
}

TEST(Exceptions, ShowTheMessageWithoutFramesOrRawBytes) {
  EXPECT_EQ(Translate("Odd", true, "two\nlines \xff\0."s).detail(),
            "rs:1 answered Odd: two lines ??.");
}

RegionMap MapOf(const std::vector<KeyRange>& ranges) {
  std::vector<Region> regions;
  regions.reserve(ranges.size());
  for (const KeyRange& keys : ranges) regions.push_back({"t", "from " + keys.start, keys, {}});
  return {"t", regions};
}

TEST(RegionMap, FindsTheRegionsOnBothSidesOfABoundary) {
  const RegionMap map = MapOf({{"m", "\xf0"}, {"\xf0", ""}, {"", "m"}});
  EXPECT_EQ(map.Holding("").name, "from ");
  EXPECT_EQ(map.Holding("m").name, "from m");
  EXPECT_EQ(map.Holding("\xff").name, "from \xf0");
  EXPECT_EQ(map.Below("m").name, "from ");
  EXPECT_EQ(map.Below(KeyAfter("m")).name, "from m");
  EXPECT_EQ(map.Below("").name, "from \xf0");
}

TEST(RegionMap, RefusesHolesAndOverlaps) {
  const std::vector<std::vector<KeyRange>> broken = {{},
                                                     {{"a", ""}},
                                                     {{"", "a"}},
                                                     {{"", "a"}, {"b", ""}},
                                                     {{"", "b"}, {"a", ""}},
                                                     {{"", ""}, {"", ""}},
                                                     {{"", ""}, {"", "a"}, {"a", ""}}};
  for (size_t i = 0; i < broken.size(); ++i) EXPECT_THROW(MapOf(broken[i]), CallError) << i;
}

}  // namespace
}  // namespace hbase_fdw::rpc
