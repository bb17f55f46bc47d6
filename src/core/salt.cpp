#include "core/salt.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "client/bytes.h"

namespace hbase_fdw {
namespace {

std::string BucketNumbered(const Salt& salt, uint32_t number) {
  if (salt.formula == Salt::Formula::kMd5Hex) return fmt::format("{:0{}x}", number, salt.width);
  if (salt.formula != Salt::Formula::kModText) return {static_cast<char>(number)};
  return salt.width == 0 ? std::to_string(number) : fmt::format("{:0{}}", number, salt.width);
}

}  // namespace

double Salt::BucketCount() const {
  switch (formula) {
    case Formula::kMd5Hex:
      return std::pow(16, width);
    case Formula::kMd5:
      return std::pow(256, width);
    case Formula::kUnknown:
      return static_cast<double>(choices.size());
    default:
      return modulus;
  }
}

std::vector<std::string> Salt::Buckets() const {
  if (!IsComputed()) return choices;
  std::vector<std::string> buckets(static_cast<size_t>(BucketCount()));
  for (uint32_t i = 0; i < buckets.size(); ++i) buckets[i] = BucketNumbered(*this, i);
  return buckets;
}

std::string Salt::OfDigest(std::string_view md5) const {
  if (formula == Formula::kMd5) return std::string(md5.substr(0, width));
  return ToHex(md5).substr(0, width);
}

std::string Salt::OfNumber(int64_t number) const {
  const int64_t remainder = number % modulus;
  return BucketNumbered(*this, remainder < 0 ? remainder + modulus : remainder);
}

std::string Salt::OfKey(std::string_view rest) const {
  uint32_t hash = 1;  // Java's Arrays.hashCode
  for (const char byte : rest) hash = 31 * hash + static_cast<uint32_t>(static_cast<int8_t>(byte));
  return OfNumber(std::abs(int64_t{static_cast<int32_t>(hash)}));
}

}  // namespace hbase_fdw
