// A number that names one thing only: a request that HBase must not repeat, an index, or a build.
#pragma once

#include <cstdint>
#include <random>

namespace hbase_fdw {

inline uint64_t RandomNonce() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>(1)(source);
}

}  // namespace hbase_fdw
