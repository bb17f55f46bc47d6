// Fuzzes what a region server, ZooKeeper or a Thrift gateway may send. No socket is opened.
#include <algorithm>
#include <array>
#include <bit>

#include "client/exceptions.h"
#include "client/meta_table.h"
#include "client/rpc/announcement.h"
#include "client/rpc/cell_block.h"
#include "client/rpc/framing.h"
#include "client/rpc/sasl_dialect.h"
#include "client/thrift/envelope.h"
#include "client/thrift/gateway_calls.h"
#include "client/thrift/sasl_dialect.h"
#include "fuzzing.h"
#include "reply_seeds.h"

namespace hbase_fdw::fuzz {
namespace {

Address Server() { return {"server", 1}; }

void ReadAsMeta(const RowPage& rows) {
  ReadServers(rows);
  const RegionMap map("t", ReadRegions("t", rows));
  for (const Cell& cell : rows.cells) {
    Expect(map.Holding(cell.value).keys.Contains(cell.value), "a region map covers every key");
    Touch(map.Below(cell.value).name);
  }
}

void ReadRpc(size_t cell_count, std::string_view bytes) {
  if (bytes.size() < rpc::kLengthPrefixBytes) return;
  const size_t length = rpc::DecodeFrameLength(bytes.substr(0, rpc::kLengthPrefixBytes));
  rpc::Reply reply = rpc::DecodeReply(std::string(bytes.substr(rpc::kLengthPrefixBytes, length)));
  if (reply.header.has_exception()) {
    throw TranslateException(reply.header.exception(), {Server(), cell_count == 0 ? "t" : ""});
  }
  Touch(reply.message);
  RowPage rows;
  rpc::TakeCells(reply.cell_block, cell_count, rows.cells);
  for (const Cell& cell : rows.cells) {
    for (const std::string_view part : {cell.row, cell.family, cell.qualifier, cell.value}) {
      Touch(part);
    }
  }
  ReadAsMeta(rows);
}

void ReadSaslToken(const net::SaslDialect& dialect, std::string_view bytes) {
  const auto front = [&](size_t count) {
    Expect(count < 1U << 20U, "a handshake waits for few bytes");
    return count <= bytes.size() ? std::optional(bytes.substr(0, count)) : std::nullopt;
  };
  Touch(dialect.read_token(Server(), front).value_or(""));
}

void Receive(ThriftMethod method, thrift::Client& client) {
  using thrift::Client;
  const auto receive = [&](auto result) { thrift::Receive(client, result); };
  switch (method) {
    case ThriftMethod::kScan:
      return receive(&Client::recv_getScannerResults);
    case ThriftMethod::kGet:
      return receive(&Client::recv_getMultiple);
    case ThriftMethod::kPut:
      return receive(&Client::recv_putMultiple);
    case ThriftMethod::kCheck:
      return receive(&Client::recv_checkAndMutate);
    case ThriftMethod::kIncrement:
      return receive(&Client::recv_increment);
    case ThriftMethod::kNamespaces:
      return receive(&Client::recv_listNamespaces);
    case ThriftMethod::kTableNames:
      return receive(&Client::recv_getTableNamesByPattern);
    default:
      return receive(&Client::recv_getTableDescriptors);
  }
}

std::optional<std::string> Unwrap(const ClusterOptions& options, std::string_view bytes,
                                  size_t pace) {
  const auto envelope = thrift::NewEnvelope(options, Server(), {});
  for (size_t at = 0; at < bytes.size(); at += pace) {
    if (auto message = envelope->Unwrap(bytes.substr(at, pace))) return message;
  }
  return std::nullopt;
}

void ReadThrift(ThriftDetails details, std::string_view bytes) {
  constexpr std::array<size_t, 4> kPaces = {1, 3, 17, 64};
  ClusterOptions options;
  options.thrift = {static_cast<ThriftOptions::Framing>(details.framing % 3),
                    details.is_compact != 0};
  if (details.pace == 0) options.user = "user";
  const std::optional<std::string> message = Unwrap(options, bytes, bytes.size());
  // Only Beast's verdict on faulty HTTP may depend on how the bytes arrive.
  std::optional<std::string> paced;
  const bool is_read = Succeeds([&] { paced = Unwrap(options, bytes, kPaces.at(details.pace)); });
  Expect(options.thrift->framing == ThriftOptions::Framing::kHttp || (is_read && paced == message),
         "a message is the same however its bytes arrive");
  if (!message) return;
  thrift::ReadReply(*options.thrift, {Server(), *message}, "t", [&](thrift::Client& client) {
    Receive(static_cast<ThriftMethod>(details.method), client);
  });
}

void Read(ReplyKind kind, uint8_t details, std::string_view bytes) {
  if (kind == ReplyKind::kRpc) {
    ReadRpc(details, bytes);
  } else if (kind == ReplyKind::kAnnouncement) {
    rpc::ReadAnnouncement(bytes, details % 2 == 0);
  } else if (kind == ReplyKind::kSaslToken) {
    ReadSaslToken(details % 2 == 0 ? rpc::kSaslDialect : thrift::kSaslDialect, bytes);
  } else {
    ReadThrift(std::bit_cast<ThriftDetails>(details), bytes);
  }
}

bool IsPrintable(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2 || data[0] >= static_cast<uint8_t>(ReplyKind::kCount)) return -1;
  try {
    Read(static_cast<ReplyKind>(data[0]), data[1],
         std::string_view(reinterpret_cast<const char*>(data), size).substr(2));
  } catch (const Error& error) {
    Expect(IsPrintable(error.what() + error.detail() + error.hint()),
           "an error has none of a server's raw bytes");
  }
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

// Now and then it starts again from a valid reply, so no corpus has to be kept.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most,
                                          unsigned random) {
  constexpr unsigned kMutationsPerSeed = 64;
  static const std::vector<std::string> kSeeds = ReplySeeds();
  if (random % kMutationsPerSeed != 0) return LLVMFuzzerMutate(data, size, most);
  return kSeeds[random / kMutationsPerSeed % kSeeds.size()].copy(reinterpret_cast<char*>(data),
                                                                 most);
}

}  // namespace hbase_fdw::fuzz
