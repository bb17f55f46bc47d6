#include <Gateway.h>
#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/resource.h>

#include <chrono>
#include <string>

#include "client/thrift/envelope.h"
#include "client/thrift/gateway_calls.h"
#include "client_errors.h"

namespace hbase_fdw::thrift {
namespace {

using namespace std::string_literals;
using Framing = ThriftOptions::Framing;
namespace protocol = apache::thrift::protocol;

// Far less than the replies below claim.
constexpr size_t kMuchMemory = 200'000'000;

// What is held now, touched or not, and the most that was ever touched.
size_t MemoryUsed() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return mallinfo2().hblkhd + (static_cast<size_t>(usage.ru_maxrss) * 1024);
}

std::unique_ptr<Envelope> EnvelopeFor(const ThriftOptions& thrift) {
  ClusterOptions options;
  options.thrift = thrift;
  return NewEnvelope(options, {"gateway", 1}, {});
}

// A reply to listNamespaces, up to the first item of its list.
std::string StartOfList(const ThriftOptions& options, uint32_t items) {
  return Encode(options, [&](Client& client) {
    client.getOutputProtocol()->writeMessageBegin("listNamespaces", protocol::T_REPLY, 0);
    client.getOutputProtocol()->writeStructBegin("");
    client.getOutputProtocol()->writeFieldBegin("", protocol::T_LIST, 0);
    client.getOutputProtocol()->writeListBegin(protocol::T_STRING, items);
  });
}

std::string HugeLength(bool is_compact) {
  return is_compact ? "\x80\x80\x80\xf8\x03" : "\x3f\0\0\0"s;
}

TEST(ThriftReplies, AClaimedLengthTakesNoMemory) {
  for (const bool is_compact : {false, true}) {
    const ThriftOptions options{Framing::kBuffered, is_compact};
    const std::string long_string = StartOfList(options, 1) + HugeLength(is_compact);
    const std::string long_name =
        (is_compact ? "\x82\x41\0"s : "\x80\1\0\2"s) + HugeLength(is_compact);
    const size_t before = MemoryUsed();
    const auto envelope = EnvelopeFor(options);
    EXPECT_EQ(envelope->Unwrap(long_string), std::nullopt);
    EXPECT_EQ(StateThrownBy([&] { EnvelopeFor(options)->Unwrap(long_name); }), "08P01");
    const auto receive = [](Client& client) { Receive(client, &Client::recv_listNamespaces); };
    for (const std::string& message : {long_string, long_name, StartOfList(options, 20'000'000)}) {
      EXPECT_EQ(StateThrownBy([&] { Decode(options, message, receive); }), "08P01");
    }
    EXPECT_LT(MemoryUsed(), before + kMuchMemory);
  }
}

TEST(ThriftReplies, AMapWhoseSizeWouldOverflowIsRefused) {
  const std::string message = Encode({}, [](Client& client) {
    client.getOutputProtocol()->writeMessageBegin("getTableDescriptors", protocol::T_REPLY, 0);
    client.getOutputProtocol()->writeFieldBegin("", protocol::T_MAP, 0);
    client.getOutputProtocol()->writeMapBegin(protocol::T_STRING, protocol::T_STRING, 1U << 29U);
  });
  EXPECT_EQ(StateThrownBy([&] { EnvelopeFor({})->Unwrap(message); }), "08P01");
}

TEST(ThriftReplies, AClaimedContentLengthTakesNoMemory) {
  const size_t before = MemoryUsed();
  const auto envelope = EnvelopeFor({Framing::kHttp});
  EXPECT_EQ(envelope->Unwrap("HTTP/1.1 200 OK\r\nContent-Length: 1000000000\r\n\r\nx"),
            std::nullopt);
  EXPECT_LT(MemoryUsed(), before + kMuchMemory);
}

constexpr std::string_view kChunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

TEST(ThriftReplies, TheLastChunkMayComeInPieces) {
  const auto envelope = EnvelopeFor({Framing::kHttp});
  EXPECT_EQ(envelope->Unwrap(kChunked), std::nullopt);
  for (const char* piece : {"0\r\n", "\r"}) EXPECT_EQ(envelope->Unwrap(piece), std::nullopt);
  EXPECT_EQ(envelope->Unwrap("\n"), "");
}

TEST(ThriftReplies, AChunkMayBeLongButNotItsHeader) {
  const std::string zeros(0x20000, '0');
  const auto envelope = EnvelopeFor({Framing::kHttp});
  EXPECT_EQ(envelope->Unwrap(std::string(kChunked) + "20000\r\n" + zeros), std::nullopt);
  EXPECT_EQ(StateThrownBy([&] { envelope->Unwrap("\r\n" + zeros); }), "08P01");
}

TEST(ThriftReplies, EndWithTheirLastByte) {
  const std::vector<std::string> names = {"", std::string(200, 'a'), std::string(20'000, 'b')};
  for (const bool is_compact : {false, true}) {
    const ThriftOptions options{Framing::kBuffered, is_compact};
    const std::string items = Encode(options, [&](Client& client) {
      for (const std::string& name : names) client.getOutputProtocol()->writeBinary(name);
    });
    const std::string message = StartOfList(options, names.size()) + items + '\0';
    const auto envelope = EnvelopeFor(options);
    for (size_t i = 0; i + 1 < message.size(); ++i) {
      ASSERT_EQ(envelope->Unwrap(message.substr(i, 1)), std::nullopt) << i;
    }
    EXPECT_EQ(envelope->Unwrap("\0"s), message);
    Decode(options, message, [&](Client& client) {
      EXPECT_EQ(Receive(client, &Client::recv_listNamespaces), names);
    });
  }
}

TEST(ThriftReplies, AnUnknownTypeBreaksTheProtocol) {
  for (const bool is_compact : {false, true}) {
    const ThriftOptions options{Framing::kFramed, is_compact};
    const std::string start = Encode(options, [](Client& client) {
      client.getOutputProtocol()->writeMessageBegin("putMultiple", protocol::T_REPLY, 0);
    });
    const auto receive = [](Client& client) { client.recv_putMultiple(); };
    EXPECT_EQ(StateThrownBy([&] { Decode(options, start + "\x1f\0\1\0"s, receive); }), "08P01");
  }
}

TEST(ThriftReplies, AFailureIsReadInLinearTime) {
  idl::Failure failure;
  while (failure.message.size() < 1'000'000) failure.message += "Exception";
  failure.message += " a.TableExistsException: t";
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(StateThrownBy([&] { ReadReply({}, {}, "t", [&](Client&) { throw failure; }); }),
            "42P07");
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(5));
}

}  // namespace
}  // namespace hbase_fdw::thrift
