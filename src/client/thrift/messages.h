// Thrift's messages as bytes in memory. The library's own transports would block.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "client/cluster_options.h"

namespace hbase_fdw::idl {
class GatewayClient;
}

namespace hbase_fdw::thrift {

inline constexpr size_t kMaxMessageBytes = 1U << 30U;

// It calls one of the client's send_ or recv_ methods.
using UseClient = std::function<void(idl::GatewayClient&)>;

std::string Encode(const ThriftOptions& options, const UseClient& send);
// The gateway's own exceptions pass through. Any other failure is a CallError.
void Decode(const ThriftOptions& options, std::string_view message, const UseClient& receive);

// Finds where a message ends, which an unframed one does not say. It never reads a field twice.
class MessageEnd {
 public:
  explicit MessageEnd(const ThriftOptions& options);
  ~MessageEnd();

  // Each call has the bytes of the last one, and perhaps more. Throws if they are no message.
  bool IsReached(std::string_view bytes);

 private:
  struct Walk;
  std::unique_ptr<Walk> walk_;
};

}  // namespace hbase_fdw::thrift
