#include "core/salt_splits.h"

#include <algorithm>

namespace hbase_fdw {
namespace {

// Each region takes a memstore, and a salt of two hex digits is not meant to make 256.
constexpr size_t kMaxSaltRegions = 64;

}  // namespace

std::vector<std::string> SplitsBetweenBuckets(const RowKeyLayout& layout) {
  std::string prefix;
  auto piece = layout.begin();
  for (; piece != layout.end() && piece->IsLiteral(); ++piece) prefix += piece->literal;
  if (piece == layout.end()) return {};
  std::optional<Salt> salt = piece->salt;
  if (!salt) return {};
  const bool is_digest =
      salt->formula == Salt::Formula::kMd5 || salt->formula == Salt::Formula::kMd5Hex;
  // A digest's first bytes divide the rows as evenly as all of them.
  while (is_digest && salt->BucketCount() > kMaxListedBuckets) --salt->width;
  if (salt->BucketCount() > kMaxListedBuckets) return {};

  std::vector<std::string> buckets = salt->Buckets();
  std::ranges::sort(buckets);
  const size_t regions = std::min(buckets.size(), kMaxSaltRegions);
  std::vector<std::string> splits;
  for (size_t region = 1; region < regions; ++region) {
    splits.push_back(prefix + buckets[region * buckets.size() / regions]);
  }
  return splits;
}

}  // namespace hbase_fdw
