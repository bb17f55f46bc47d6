// The bytes of HBase's RPC protocol, apart from any socket.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "client/call_error.h"
#include "client/cluster_options.h"
#include "hbase.pb.h"

namespace hbase_fdw::rpc {

using Message = google::protobuf::MessageLite;

inline constexpr size_t kLengthPrefixBytes = 4;
// Marks a reply that is about the connection itself.
inline constexpr uint32_t kConnectionCallId = 0xFFFFFFFF;

// What a connection starts with, after any handshake. The server does not answer it.
std::string EncodeGreeting(std::string_view service, const ClusterOptions& options);

struct Request {
  std::string_view method;
  const Message& parameter;
  std::chrono::milliseconds timeout;
  std::string_view cell_block = {};
};

std::string EncodeRequest(uint32_t call_id, const Request& request);

// How many bytes follow the prefix. Throws if HBase would not send so many, or so few.
size_t DecodeFrameLength(std::string_view prefix);

struct Reply {
  std::unique_ptr<const std::string> frame;  // what the views point into
  wire::ResponseHeader header;
  std::string_view message;
  std::string_view cell_block;
};

// `frame` is without its length prefix.
Reply DecodeReply(std::string frame);

}  // namespace hbase_fdw::rpc
