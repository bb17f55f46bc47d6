#include "merged_groups.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "core/groups/column_records.h"
#include "core/groups/top_groups.h"
#include "unit/memory_tapes.h"

namespace hbase_fdw::fuzz {
namespace {

using Key = std::vector<Word>;

// Keeps only the count of the inputs that the merger could not take.
class OpaqueCounts final : public OpaqueStates {
 public:
  Group NewGroup() override { return reinterpret_cast<Group>(&counts_.emplace_back()); }
  void Add(Group group, size_t /*state*/, RecordField partial) override {
    CountOf(group) += partial.state().count;
  }
  [[nodiscard]] size_t bytes() const override { return counts_.size() * 256; }
  void Clear() override { counts_.clear(); }

  static uint64_t& CountOf(Group group) { return *reinterpret_cast<uint64_t*>(group); }

 private:
  std::deque<uint64_t> counts_;
};

struct Expected {
  uint64_t inputs = 0;
  std::set<std::pair<uint64_t, std::string>> distinct;
};

void AddValue(const VectorReader::Parts& values, size_t index, RecordBatch& records) {
  if (values.IsNull(index)) {
    records.AddNull();
  } else if (values.is_string) {
    records.AddBytes(values.StringAt(index));
  } else {
    records.AddInteger(values.integers[index]);
  }
}

Key KeyAt(std::span<const VectorReader> keys, size_t index) {
  RecordBatch fields;
  for (const VectorReader& key : keys) AddValue(key.parts(), index, fields);
  return {fields.words().begin(), fields.words().end()};
}

void AddDistinct(const VectorReader::Parts& values, const VectorReader* bits, size_t index,
                 Expected& group) {
  if (values.IsNull(index)) return;
  if (values.is_string) {
    group.distinct.emplace(0, values.StringAt(index));
  } else if (bits == nullptr || bits->parts().IsNull(index)) {
    group.distinct.emplace(values.integers[index], "");
  } else {
    for (uint64_t bit = 0; bit < 64; ++bit) {
      if ((static_cast<uint64_t>(bits->parts().integers[index]) >> bit & 1U) == 0) continue;
      group.distinct.emplace((static_cast<uint64_t>(values.integers[index]) * 64) + bit, "");
    }
  }
}

RecordBatch RecordsOf(std::span<const VectorReader> keys, const VectorReader& distinct,
                      const VectorReader* bits, std::span<const NarrowState> states,
                      ColumnRecords records) {
  for (const VectorReader& key : keys) records.MeasureValues(key);
  records.EndKey();
  records.MeasureValues(distinct);
  bits ? records.MeasureValues(*bits) : records.MeasureNulls();
  records.MeasureStates(1);
  RecordBatch batch;
  records.Begin(batch);
  for (const VectorReader& key : keys) records.WriteValues(key);
  records.WriteValues(distinct);
  bits ? records.WriteValues(*bits) : records.WriteNulls();
  records.WriteStates([&](size_t index) { return states[index]; });
  return batch;
}

NarrowState ChooseState(Choices& choices) {
  return {choices.Number() & NarrowState::kMaxCount,
          choices.Between<uint32_t>(0, choices.Seldom() ? NarrowState::kMaxScale : 2),
          choices.Number()};
}

}  // namespace

void MergeGroups(Choices& choices, std::span<const VectorReader> keys, const VectorReader& distinct,
                 const VectorReader* bits, size_t count) {
  OpaqueCounts opaque;
  MemoryTapes tapes;
  const auto rule = static_cast<MergeRule>(choices.Between(0, 2));
  GroupMerger merger({keys.size(), 1, {rule}}, size_t{1} << choices.Between(8, 16), opaque, tapes);
  TopGroups top({static_cast<Measure>(choices.Between(0, 3)), 0, choices.Often()},
                choices.Between(0, 3));

  std::vector<NarrowState> states;
  std::map<Key, Expected> expected;
  for (size_t i = 0; i < count; ++i) {
    Expected& group = expected[KeyAt(keys, i)];
    group.inputs += states.emplace_back(ChooseState(choices)).count;
    AddDistinct(distinct.parts(), bits, i, group);
  }
  for (size_t first = 0; first < count; first += ColumnRecords::kMaxRecords) {
    const size_t size = std::min(ColumnRecords::kMaxRecords, count - first);
    merger.Add(RecordsOf(keys, distinct, bits, states, {first, size}));
  }

  while (const std::optional<MergedGroup> group = merger.Next()) {
    const auto found = expected.extract(Key(group->key().begin(), group->key().end()));
    Expect(!found.empty(), "each key is given once");
    const uint64_t others = group->opaque() == 0 ? 0 : OpaqueCounts::CountOf(group->opaque());
    Expect(group->State(0).count + others == found.mapped().inputs, "no input is lost");
    Expect(group->DistinctCount(0) == found.mapped().distinct.size(), "distinct values count once");
    top.MayBeWanted(*group);
  }
  Expect(expected.empty() && tapes.open.empty(), "every key is given, and every tape dropped");
}

}  // namespace hbase_fdw::fuzz
