// The number by which an HBase server knows a request that it has carried out already.
#pragma once

#include <cstdint>
#include <random>

namespace hbase_fdw {

inline uint64_t RandomNonce() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>(1)(source);
}

}  // namespace hbase_fdw
