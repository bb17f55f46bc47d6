// Counts the distinct values of each group, within a limit of memory.
//
// Values that differ only in their lowest six bits share an entry, which has a bit for each. So the
// table for dense numbers, such as identifiers, stays in the processor's cache.
#pragma once

#include <cstddef>

#include "core/groups/record_spill.h"
#include "core/groups/record_table.h"

namespace hbase_fdw {

class DistinctValues {
 public:
  DistinctValues(const RecordTable& groups, size_t max_bytes, Tapes& tapes)
      : groups_(groups), seen_(1, max_bytes), spill_(tapes) {}

  // The word at that place among the groups is increased by the number of values that are new to
  // it, at the latest in Finish(). Unless `bits` is NULL, they are the integers 64 * value + n, for
  // each bit n that it has.
  void Add(RecordTable::Place counter, RecordField value, RecordField bits) {
    // The key is the value without its lowest bits, and the one word after it has a bit for those.
    const Words words = value.words();
    Word* record = waiting_.Extend(words.size() + 2);
    record[0] = Record::Header(words.size() + 2, words.size());
    record[1] = words[0] | Word{counter} << kHalfWordBits;
    const bool is_set = bits.tag() != RecordField::kNull;
    const Word first = words.size() > 1 ? words[1] * (is_set ? kWordBits : 1) : 0;
    record[2] = first / kWordBits;
    for (size_t i = 2; i < words.size(); ++i) record[1 + i] = words[i];
    record[1 + words.size()] = is_set ? bits.words()[1] : Word{1} << (first % kWordBits);
    if (waiting_.IsFull()) CountWaiting();
  }

  // Also forgets the values.
  void Finish();

 private:
  static constexpr unsigned kWordBits = 64;

  void CountWaiting();
  void Count(const RecordBatch& values);

  const RecordTable& groups_;
  RecordTable seen_;
  RecordSpill spill_;
  RecordBatch waiting_;
};

}  // namespace hbase_fdw
