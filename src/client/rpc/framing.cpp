#include "client/rpc/framing.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <utility>

#include "client/bytes.h"

namespace hbase_fdw::rpc {
namespace {

// "HBas", version 0, simple authentication.
constexpr std::string_view kPreamble("HBas\x00\x50", 6);
// HBase's largest row. Four letters, which is how most other protocols begin, are more than this.
constexpr size_t kMaxFrameBytes = 1U << 30U;

void AppendDelimited(std::string& out, const Message& message) {
  google::protobuf::io::StringOutputStream sink(&out);
  google::protobuf::io::CodedOutputStream stream(&sink);
  stream.WriteVarint64(message.ByteSizeLong());
  message.SerializeWithCachedSizes(&stream);
}

std::string_view TakeDelimited(std::string_view& bytes) {
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  uint64_t length = 0;
  if (!stream.ReadVarint64(&length) || length > bytes.size() - stream.CurrentPosition()) {
    throw MalformedReply("is cut short");
  }
  const std::string_view message = bytes.substr(stream.CurrentPosition(), length);
  bytes.remove_prefix(stream.CurrentPosition() + length);
  return message;
}

}  // namespace

std::string EncodeGreeting(std::string_view service, const ClusterOptions& options) {
  wire::ConnectionHeader header;
  // Under Kerberos, naming a user asks for impersonation.
  if (options.user || !options.kerberos) {
    header.mutable_user()->set_effective_user(options.user.value_or(kDefaultUser));
  }
  header.set_service(std::string(service));
  header.set_cell_block_codec("org.apache.hadoop.hbase.codec.KeyValueCodec");
  // Servers hold features back from clients that claim an older version.
  wire::ConnectionHeader::Version& version = *header.mutable_version();
  version.set_version("2.5.0");
  version.set_version_major(2);
  version.set_version_minor(5);
  version.set_url("hbase_fdw");
  version.set_revision("");
  version.set_user("");
  version.set_date("");
  version.set_source_checksum("");

  std::string greeting(options.kerberos ? "" : kPreamble);
  AppendBigEndian(greeting, static_cast<uint32_t>(header.ByteSizeLong()));
  header.AppendToString(&greeting);
  return greeting;
}

std::string EncodeRequest(uint32_t call_id, const Request& request) {
  wire::RequestHeader header;
  header.set_call_id(call_id);
  header.set_method(std::string(request.method));
  header.set_parameter_follows(true);
  header.set_timeout_milliseconds(static_cast<uint32_t>(request.timeout.count()));
  if (!request.cell_block.empty()) {
    header.mutable_cell_block()->set_length(static_cast<uint32_t>(request.cell_block.size()));
  }

  std::string frame(kLengthPrefixBytes, '\0');
  AppendDelimited(frame, header);
  AppendDelimited(frame, request.parameter);
  frame += request.cell_block;
  frame.replace(0, kLengthPrefixBytes,
                BigEndian(static_cast<uint32_t>(frame.size() - kLengthPrefixBytes)));
  return frame;
}

size_t DecodeFrameLength(std::string_view prefix) {
  const size_t length = ReadBigEndian<uint32_t>(prefix);
  if (length == 0 || length > kMaxFrameBytes) {
    throw MalformedReply(
        fmt::format("starts with \"{}\", as none of HBase's does", Printable(prefix)));
  }
  return length;
}

Reply DecodeReply(std::string frame) {
  Reply reply;
  reply.frame = std::make_unique<const std::string>(std::move(frame));
  std::string_view rest = *reply.frame;
  reply.header = ParseMessage<wire::ResponseHeader>(TakeDelimited(rest));
  if (!reply.header.has_call_id()) throw MalformedReply("names no call");
  if (reply.header.has_exception()) return reply;
  reply.message = TakeDelimited(rest);
  if (rest.size() != reply.header.cell_block().length()) {
    throw MalformedReply("has a cell block of the wrong length");
  }
  reply.cell_block = rest;
  return reply;
}

}  // namespace hbase_fdw::rpc
