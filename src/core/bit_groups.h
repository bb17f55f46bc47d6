// Regroups a stream of bits between bytes and smaller groups, most significant first.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hbase_fdw {
namespace bit_groups_internal {

// Each character holds a group in its low bits, and its other bits are ignored.
inline std::string Regroup(std::string_view groups, unsigned from, unsigned to, bool pads) {
  const auto lowest = [](unsigned count, unsigned bits) { return bits & ((1U << count) - 1); };
  std::string result;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char group : groups) {
    bits = bits << from | lowest(from, static_cast<uint8_t>(group));
    for (count += from; count >= to; count -= to) {
      result += static_cast<char>(lowest(to, bits >> (count - to)));
    }
  }
  if (pads && count != 0) result += static_cast<char>(lowest(to, bits << (to - count)));
  return result;
}

}  // namespace bit_groups_internal

// The last group is filled up with zeros.
inline std::string SplitIntoBitGroups(std::string_view bytes, unsigned width) {
  return bit_groups_internal::Regroup(bytes, 8, width, true);
}

// Bits that do not fill a byte are dropped, as are those of a character above its group.
inline std::string JoinBitGroups(std::string_view groups, unsigned width) {
  return bit_groups_internal::Regroup(groups, width, 8, false);
}

}  // namespace hbase_fdw
