// One layer of a connection that never blocks. Failures are CallErrors.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace hbase_fdw::net {

class Stream {
 public:
  virtual ~Stream() = default;

  // Both return how many bytes they moved, which is 0 if they would have had to wait. What is not
  // sent must be offered again. A stream may hold bytes that its socket no longer signals, so a
  // reader goes on until it gets 0.
  virtual size_t Send(std::string_view bytes) = 0;
  virtual size_t Receive(std::span<char> buffer) = 0;
};

}  // namespace hbase_fdw::net
