#include "core/groups/group_merger.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "memory_tapes.h"

namespace hbase_fdw {
namespace {

constexpr std::array kRules = {MergeRule::kSum, MergeRule::kMin, MergeRule::kMax};
constexpr unsigned kLargestScale = 3;

using Key = std::vector<std::optional<std::string>>;

// A state in 128 bits, always at the largest scale.
struct Total {
  uint64_t count = 0;
  __int128_t value = 0;
  unsigned scale = 0;  // only of a sum

  void Add(MergeRule rule, NarrowState state) {
    if (state.count == 0) return;
    __int128_t scaled = state.value;
    for (unsigned i = state.scale; i < kLargestScale; ++i) scaled *= 10;
    if (rule == MergeRule::kSum) {
      value += scaled;
      scale = std::max(scale, state.scale);
    } else if (count == 0 || (rule == MergeRule::kMin) == (scaled < value)) {
      value = scaled;
    }
    count += state.count;
  }
  bool operator==(const Total&) const = default;
};
using Totals = std::array<Total, kRules.size()>;

class WideStates final : public OpaqueStates {
 public:
  Group NewGroup() override {
    most_groups = std::max(most_groups, groups_.size() + 1);
    return reinterpret_cast<Group>(&groups_.emplace_back());
  }
  void Add(Group group, size_t state, RecordField partial) override {
    reinterpret_cast<Totals*>(group)->at(state).Add(kRules.at(state), partial.state());
  }
  [[nodiscard]] size_t bytes() const override { return groups_.size() * sizeof(Totals); }
  void Clear() override { groups_.clear(); }

  size_t most_groups = 0;

 private:
  std::deque<Totals> groups_;
};

struct Expected {
  std::array<std::set<std::string>, 2> distinct;
  Totals totals;
};

struct Trial {
  size_t keys;
  size_t distinct_counts;
  size_t max_bytes;
  unsigned variety;  // of each key
  unsigned odd_percent;
};

class GroupMergerTest : public testing::Test {
 protected:
  // Zero bytes, which look like padding, make values differ only in length.
  std::optional<std::string> AddValue(RecordBatch& records, unsigned variety) {
    const unsigned number = random_() % (variety + 1);
    if (number == variety) {
      records.AddNull();
      return std::nullopt;
    }
    std::string value =
        (number < 20 ? "" : std::to_string(number / 20)) + std::string(number % 20, '\0');
    records.AddBytes(value);
    return value;
  }

  // One alone, as from a row, or several as bits, as from a region.
  void AddIntegers(RecordBatch& records, std::set<std::string>& values) {
    constexpr std::array<int64_t, 5> kWords = {INT64_MIN / 64, -1, 0, 1, INT64_MAX / 64};
    const int64_t word = kWords.at(random_() % kWords.size());
    const bool is_alone = random_() % 2 == 0;
    uint64_t bits = 0;
    for (uint64_t count = is_alone ? 1 : 1 + (random_() % 5); count > 0; --count) {
      const unsigned bit = random_() % 64;
      bits |= uint64_t{1} << bit;
      values.insert(std::to_string((64 * word) + bit));
    }
    records.AddInteger(is_alone ? (64 * word) + std::countr_zero(bits) : word);
    is_alone ? records.AddNull() : records.AddInteger(static_cast<int64_t>(bits));
  }

  NarrowState AddState(RecordBatch& records, unsigned odd_percent) {
    if (random_() % 5 == 0) {
      records.AddNull();
      return {};
    }
    const auto is_odd = [&] { return random_() % 100 < odd_percent; };
    const auto value = static_cast<int64_t>(random_());
    const NarrowState state{is_odd() ? NarrowState::kMaxCount : 1 + (random_() % 9),
                            static_cast<uint32_t>(random_() % (kLargestScale + 1)),
                            is_odd() ? value : value % 1000};
    if (is_odd()) {
      std::array<Word, kNarrowStateWords> words{};
      state.Store(words.data());
      records.AddBytes({reinterpret_cast<const char*>(words.data()), sizeof words},
                       RecordField::kOpaqueState);
    } else {
      records.AddState(state);
    }
    return state;
  }

  std::map<Key, Expected> Fill(GroupMerger& merger, const Trial& trial, size_t count) {
    std::map<Key, Expected> groups;
    RecordBatch records;
    for (size_t row = 0; row < count; ++row) {
      records.Begin();
      Key key;
      while (key.size() < trial.keys) key.push_back(AddValue(records, trial.variety));
      records.EndKey();
      Expected& group = groups[key];
      for (size_t i = 0; i < trial.distinct_counts; ++i) {
        if (i == 1) {
          AddIntegers(records, group.distinct.at(i));
          continue;
        }
        if (auto value = AddValue(records, 1000)) group.distinct.at(i).insert(*value);
        records.AddNull();
      }
      for (size_t i = 0; i < kRules.size(); ++i) {
        // Odd states come late, when the table may be full of groups that have had none.
        const unsigned odd_percent = row < count / 2 ? 0 : trial.odd_percent;
        group.totals.at(i).Add(kRules.at(i), AddState(records, odd_percent));
      }
      records.End();
      if (records.IsFull() || row + 1 == count) {
        merger.Add(records);
        records.Clear();
      }
    }
    return groups;
  }

  void Check(const Trial& trial, size_t count) {
    states_ = {};
    tapes_ = {};
    GroupMerger merger({trial.keys, trial.distinct_counts, {kRules.begin(), kRules.end()}},
                       trial.max_bytes, states_, tapes_);
    std::map<Key, Expected> expected = Fill(merger, trial, count);
    while (const std::optional<MergedGroup> group = merger.Next()) {
      Key key;
      for (RecordField field(group->key().data()); key.size() < trial.keys; field = field.Next()) {
        key.emplace_back();
        if (field.tag() != RecordField::kNull) key.back() = field.bytes();
      }
      const auto entry = expected.extract(key);
      ASSERT_FALSE(entry.empty()) << "a key came twice, or was never given";
      for (size_t i = 0; i < trial.distinct_counts; ++i) {
        ASSERT_EQ(group->DistinctCount(i), entry.mapped().distinct.at(i).size());
      }
      Totals totals = group->opaque() != 0 ? *reinterpret_cast<Totals*>(group->opaque()) : Totals{};
      for (size_t i = 0; i < kRules.size(); ++i) totals.at(i).Add(kRules.at(i), group->State(i));
      ASSERT_TRUE(totals == entry.mapped().totals);
    }
    EXPECT_TRUE(expected.empty());
    EXPECT_FALSE(merger.Next());
    EXPECT_TRUE(tapes_.open.empty());
    EXPECT_LE(states_.most_groups, (trial.max_bytes / sizeof(Totals)) + 1);
  }

  std::mt19937_64 random_{1};
  WideStates states_;
  MemoryTapes tapes_;
};

TEST_F(GroupMergerTest, GivesEachGroupOnceWhateverTheMemory) {
  for (const size_t max_bytes : {0, 3'000, 40'000, 10'000'000}) {
    for (const unsigned odd_percent : {0, 2, 50}) {
      for (size_t shape = 0; shape < 9; ++shape) {
        const Trial trial{shape % 3, shape / 3, max_bytes, shape % 3 == 1 ? 700U : 25U,
                          odd_percent};
        SCOPED_TRACE(testing::Message() << max_bytes << " " << odd_percent << " " << shape);
        Check(trial, 2000);
      }
    }
  }
}

TEST_F(GroupMergerTest, SpillsOnlyWhatDoesNotFit) {
  Check({1, 1, 20'000'000, 100'000, 0}, 60'000);
  EXPECT_EQ(tapes_.created, 0);
  EXPECT_EQ(states_.most_groups, 0);
  Check({1, 0, 1'000'000, 100'000, 0}, 60'000);
  EXPECT_GT(tapes_.created, 0);
  Check({0, 1, 10'000, 0, 0}, 5000);
  EXPECT_GT(tapes_.created, 0);
}

TEST_F(GroupMergerTest, HasNoGroupWithoutInput) { Check({1, 1, 1000, 5, 0}, 0); }

}  // namespace
}  // namespace hbase_fdw
