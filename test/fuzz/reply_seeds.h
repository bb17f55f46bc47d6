// The input of the fuzzer of replies, and valid examples of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hbase_fdw::fuzz {

// An input is a byte for this, a byte of details, and then what the server sent.
enum class ReplyKind : uint8_t { kRpc, kAnnouncement, kSaslToken, kThrift, kCount };

enum class ThriftMethod : uint8_t {
  kScan,
  kGet,
  kPut,
  kCheck,
  kIncrement,
  kNamespaces,
  kTableNames,
  kDescriptors
};

// The details of kThrift.
struct ThriftDetails {
  uint8_t framing : 2;
  uint8_t is_compact : 1;
  uint8_t method : 3;
  uint8_t pace : 2;  // how many bytes arrive at once
};

std::vector<std::string> ReplySeeds();

}  // namespace hbase_fdw::fuzz
