// The start of a message that is arriving. It grows with what arrives, not with what a length
// claims.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "client/net/stream.h"

namespace hbase_fdw::net {

class Inbox {
 public:
  // So much is allocated on a length's word alone.
  explicit Inbox(size_t trusted_bytes) : trusted_bytes_(trusted_bytes) {}

  // Reads until it has `count` bytes, and never more. False if it would have had to wait.
  bool Fill(Stream& stream, size_t count) {
    while (size_ < count) {
      if (size_ == buffer_.size())
        buffer_.resize(std::min(count, std::max(2 * size_, trusted_bytes_)));
      const size_t more =
          stream.Receive(std::span(buffer_).first(std::min(count, buffer_.size())).subspan(size_));
      if (more == 0) return false;
      size_ += more;
    }
    return true;
  }

  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }

  // Both give up its memory.
  std::string Take() {
    buffer_.resize(std::exchange(size_, 0));
    return std::exchange(buffer_, {});
  }
  void Clear() { Take(); }

 private:
  size_t trusted_bytes_;
  std::string buffer_;
  size_t size_ = 0;
};

}  // namespace hbase_fdw::net
