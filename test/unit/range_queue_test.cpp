#include "core/range_queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace hbase_fdw {
namespace {

using Keys = std::vector<std::string>;

// Every string of up to three of these bytes after `prefix`, in order. Zero bytes make neighbours.
Keys AllStrings(const std::string& prefix) {
  Keys strings = {prefix};
  for (size_t i = 0; strings[i].size() < prefix.size() + 3; ++i) {
    for (const char byte : {'\0', 'a', '\xff'}) strings.push_back(strings[i] + byte);
  }
  std::ranges::sort(strings);
  return strings;
}

std::vector<KeyRange> RandomRanges(const Keys& cuts, std::mt19937& random) {
  Keys ends;
  std::ranges::sample(cuts, std::back_inserter(ends), static_cast<int>(1 + (random() % 12)),
                      random);
  ends.emplace_back();
  std::vector<KeyRange> ranges;
  for (size_t i = 0; i + 1 < ends.size(); ++i) {
    if (random() % 3 != 0) ranges.push_back({ends[i], ends[i + 1]});
  }
  return ranges;
}

// As HBase reads the bounds that it is sent.
bool IsWithinBounds(const KeyRange& range, std::string_view key) {
  const KeyBound low = LowBound(range);
  const KeyBound high = HighBound(range);
  EXPECT_LE(std::max(low.row.size(), high.row.size()), kMaxRowKeyBytes);
  return (low.inclusive ? key >= low.row : key > low.row) &&
         (high.row.empty() || (high.inclusive ? key <= high.row : key < high.row));
}

Keys Read(const RangeQueue& queue, const Keys& table) {
  Keys keys;
  for (const KeyRange& range : queue.ranges()) {
    EXPECT_FALSE(range.IsEmpty());
    std::ranges::copy_if(table, std::back_inserter(keys),
                         [&](const std::string& key) { return IsWithinBounds(range, key); });
  }
  return keys;
}

void CheckRandomReading(const Keys& cuts, unsigned seed) {
  SCOPED_TRACE(seed);
  std::mt19937 random(seed);
  const bool reversed = random() % 2 == 0;
  const std::vector<KeyRange> ranges = RandomRanges(cuts, random);
  Keys table = cuts;
  std::erase_if(table, [](const auto& key) { return key.empty() || key.size() > kMaxRowKeyBytes; });
  if (reversed) std::ranges::reverse(table);
  Keys expected = table;
  std::erase_if(expected, [&](const std::string& key) {
    return std::ranges::none_of(ranges, [&](const KeyRange& range) { return range.Contains(key); });
  });

  Keys read;
  for (RangeQueue queue(ranges, reversed); !queue.empty();) {
    const std::string& key = table[random() % table.size()];
    const std::string cut = random() % 2 == 0 ? queue.CutBefore(key) : queue.CutAfter(key);
    const RangeQueue taken =
        queue.IsProgress(cut) ? queue.TakeUpTo(cut) : queue.TakeFirst(1 + (random() % 2));
    ASSERT_FALSE(taken.empty());
    std::ranges::copy(Read(taken, table), std::back_inserter(read));
  }
  EXPECT_TRUE(read == expected);
}

TEST(RangeQueue, YieldsEveryKeyOnceAndInOrderHoweverItIsCut) {
  const Keys cuts = AllStrings("");
  for (unsigned seed = 0; seed < 2000; ++seed) CheckRandomReading(cuts, seed);
}

TEST(RangeQueue, DoesSoWithBoundsLongerThanARowKey) {
  const Keys cuts = AllStrings(std::string(kMaxRowKeyBytes - 1, 'k'));
  for (unsigned seed = 0; seed < 200; ++seed) CheckRandomReading(cuts, seed);
}

TEST(RangeQueue, TakesWhatLiesInARegion) {
  using Ranges = std::deque<KeyRange>;
  RangeQueue forward({{"a", "c"}, {"e", ""}}, false);
  EXPECT_EQ(forward.TakeWithin({"", "g"}).ranges(), (Ranges{{"a", "c"}, {"e", "g"}}));
  EXPECT_EQ(forward.TakeWithin({"g", ""}).ranges(), (Ranges{{"g", ""}}));
  RangeQueue reversed({{"a", "c"}, {"e", ""}}, true);
  EXPECT_EQ(reversed.TakeWithin({"b", ""}).ranges(), (Ranges{{"e", ""}, {"b", "c"}}));
  EXPECT_EQ(reversed.TakeWithin({"", "b"}).ranges(), (Ranges{{"a", "b"}}));
}

TEST(RangeQueue, ProgressIsAheadAndWithinTheRanges) {
  const RangeQueue forward({{"b", "d"}}, false);
  EXPECT_FALSE(forward.IsProgress(forward.CutBefore("b")));
  EXPECT_TRUE(forward.IsProgress(forward.CutAfter("b")));
  EXPECT_FALSE(forward.IsProgress(forward.CutAfter("d")));
  const RangeQueue reversed({{"b", KeyAfter("d")}}, true);
  EXPECT_FALSE(reversed.IsProgress(reversed.CutBefore("d")));
  EXPECT_TRUE(reversed.IsProgress(reversed.CutAfter("d")));
  EXPECT_FALSE(reversed.IsProgress(reversed.CutAfter("a")));
}

}  // namespace
}  // namespace hbase_fdw
