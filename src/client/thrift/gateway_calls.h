// Calls of the gateway's methods, with their results and failures in the client's terms.
#pragma once

#include <Gateway.h>

#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "client/thrift/gateway_pool.h"
#include "client/thrift/messages.h"

namespace hbase_fdw::thrift {

using Client = idl::GatewayClient;

// A framed gateway takes 2 MB, so requests that can be divided stay below this.
inline constexpr size_t kRequestBytes = 1U << 20U;

// Throws the gateway's failure as a CallError. `table` is for messages, and may be empty.
void ReadReply(const ThriftOptions& options, const Reply& reply, const std::string& table,
               const UseClient& receive);

// `operation` completes "a Thrift gateway cannot ...".
CallError Unsupported(std::string_view operation, const char* hint = nullptr);

template <class T>
T Receive(Client& client, void (Client::*receive)(T&)) {
  T result;
  (client.*receive)(result);
  return result;
}

template <class T>
auto Receive(Client& client, T (Client::*receive)()) {
  if constexpr (std::is_void_v<T>) {
    (client.*receive)();
    return std::monostate();
  } else {
    return (client.*receive)();
  }
}

// `send` and `receive` are the two halves of one of the client's methods.
template <class Send, class Method, class... Arguments>
auto StartCall(GatewayPool& pool, std::string table, Send send, Method receive,
               const Arguments&... arguments) {
  const ThriftOptions options = pool.options().thrift.value();
  return Then(pool.Start(Encode(options, [&](Client& client) { (client.*send)(arguments...); })),
              [options, table = std::move(table), receive](const Reply& reply) {
                decltype(Receive(std::declval<Client&>(), receive)) result{};
                ReadReply(options, reply, table,
                          [&](Client& client) { result = Receive(client, receive); });
                return result;
              });
}

}  // namespace hbase_fdw::thrift
