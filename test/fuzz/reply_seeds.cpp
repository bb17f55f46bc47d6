#include "reply_seeds.h"

#include <Gateway.h>
#include <fmt/format.h>

#include <bit>

#include "client/bytes.h"
#include "client/rpc/cell_block.h"
#include "client/thrift/messages.h"
#include "hbase.pb.h"

namespace hbase_fdw::fuzz {
namespace {

using namespace std::string_literals;
using Framing = ThriftOptions::Framing;

constexpr const char* kTrace =
    "a.NoSuchColumnFamilyException: no f in region r {NAME => 'd'}.\n\tat Some.frame()";

std::string Input(ReplyKind kind, uint8_t details, const std::string& bytes) {
  return std::string{static_cast<char>(kind), static_cast<char>(details)} + bytes;
}

std::string Counted(const std::string& bytes) {
  std::string length;
  AppendBigEndian(length, static_cast<uint32_t>(bytes.size()));
  return length + bytes;
}

// Of a message that is shorter than 128 bytes.
std::string Delimited(const google::protobuf::MessageLite& message) {
  return static_cast<char>(message.ByteSizeLong()) + message.SerializeAsString();
}

void AddMetaRow(std::string& block, const std::string& start, const std::string& end) {
  wire::RegionInfo info;
  info.set_start_key(start);
  info.set_end_key(end);
  const std::string row = "t," + start;
  rpc::AppendCell(block, {row, "info", "regioninfo", "PBUF" + info.SerializeAsString()});
  rpc::AppendCell(block, {row, "info", "server", "[::1]:16020"});
  rpc::AppendCell(block, {row, "info", "state", "OPEN"});
}

void AddRpcSeeds(std::vector<std::string>& seeds) {
  std::string block;
  rpc::AppendCell(block, {"t", "table", "state", "\x08\x00"s});
  AddMetaRow(block, "", "m");
  AddMetaRow(block, "m", "");
  wire::ResponseHeader header;
  header.set_call_id(1);
  header.mutable_cell_block()->set_length(block.size());
  seeds.push_back(Input(ReplyKind::kRpc, 7, Counted(Delimited(header) + '\0' + block)));
  header.mutable_exception()->set_class_name("a.NoSuchColumnFamilyException");
  header.mutable_exception()->set_stack_trace(kTrace);
  seeds.push_back(Input(ReplyKind::kRpc, 0, Counted(Delimited(header))));

  wire::Announcement announcement;
  announcement.mutable_server()->set_host("rs");
  announcement.mutable_server()->set_port(16020);
  seeds.push_back(Input(ReplyKind::kAnnouncement, 0,
                        '\xFF' + Counted("writer") + "PBUF" + announcement.SerializeAsString()));
  seeds.push_back(Input(ReplyKind::kSaslToken, 0, "\0\0\0\1"s + Counted("A") + Counted("no")));
  seeds.push_back(Input(ReplyKind::kSaslToken, 1, '\x02' + Counted("token")));
}

std::vector<std::string> Wrapped(Framing framing, const std::string& message) {
  if (framing != Framing::kHttp) return {framing == Framing::kFramed ? Counted(message) : message};
  return {
      fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", message.size(), message),
      fmt::format("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n",
                  message.size(), message)};
}

template <class Result>
void AddThriftSeeds(std::vector<std::string>& seeds, ThriftMethod method, const char* name,
                    const Result& result) {
  for (const Framing framing : {Framing::kBuffered, Framing::kFramed, Framing::kHttp}) {
    for (const bool is_compact : {false, true}) {
      const std::string message =
          thrift::Encode({framing, is_compact}, [&](idl::GatewayClient& client) {
            const auto protocol = client.getOutputProtocol();
            protocol->writeMessageBegin(name, apache::thrift::protocol::T_REPLY, 0);
            result.write(protocol.get());
          });
      const ThriftDetails details{static_cast<uint8_t>(framing), is_compact,
                                  static_cast<uint8_t>(method), 0};
      for (const std::string& bytes : Wrapped(framing, message)) {
        seeds.push_back(Input(ReplyKind::kThrift, std::bit_cast<uint8_t>(details), bytes));
      }
    }
  }
}

template <class Result>
Result Success(decltype(Result::success) value) {
  Result result;
  result.success = std::move(value);
  result.__isset.success = true;
  return result;
}

}  // namespace

std::vector<std::string> ReplySeeds() {
  std::vector<std::string> seeds;
  AddRpcSeeds(seeds);

  idl::Row row;
  row.key = "row";
  row.cells.resize(2);
  row.cells[0].__set_timestamp(1);
  idl::Table table;
  table.attributes["a"] = "b";
  table.families.emplace_back().configuration["c"] = "d";
  idl::Gateway_putMultiple_result failure;
  failure.failure.message = kTrace;
  failure.__isset.failure = true;
  using enum ThriftMethod;
  AddThriftSeeds(seeds, kScan, "getScannerResults",
                 Success<idl::Gateway_getScannerResults_result>({row, row}));
  AddThriftSeeds(seeds, kGet, "getMultiple", Success<idl::Gateway_getMultiple_result>({row}));
  AddThriftSeeds(seeds, kPut, "putMultiple", failure);
  AddThriftSeeds(seeds, kCheck, "checkAndMutate",
                 Success<idl::Gateway_checkAndMutate_result>(true));
  AddThriftSeeds(seeds, kIncrement, "increment", Success<idl::Gateway_increment_result>(row));
  AddThriftSeeds(seeds, kNamespaces, "listNamespaces",
                 Success<idl::Gateway_listNamespaces_result>({"default"}));
  AddThriftSeeds(seeds, kTableNames, "getTableNamesByPattern",
                 Success<idl::Gateway_getTableNamesByPattern_result>({table.name}));
  AddThriftSeeds(seeds, kDescriptors, "getTableDescriptors",
                 Success<idl::Gateway_getTableDescriptors_result>({table}));
  return seeds;
}

}  // namespace hbase_fdw::fuzz
