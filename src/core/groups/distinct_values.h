// Counts the distinct values of each group, within a limit of memory.
#pragma once

#include <cstddef>

#include "core/groups/record_spill.h"
#include "core/groups/record_table.h"

namespace hbase_fdw {

class DistinctValues {
 public:
  DistinctValues(const RecordTable& groups, size_t max_bytes, Tapes& tapes)
      : groups_(groups), seen_(0, max_bytes), spill_(tapes) {}

  // If the value is new to the word at that place among the groups, the word is increased by one,
  // at the latest in Finish().
  void Add(RecordTable::Place counter, RecordField value) {
    waiting_.Begin();
    *waiting_.AddWords(value.words()) |= Word{counter} << kHalfWordBits;
    waiting_.EndKey();
    waiting_.End();
    if (waiting_.IsFull()) CountWaiting();
  }

  // Also forgets the values.
  void Finish();

 private:
  void CountWaiting();
  void Count(const RecordBatch& values);

  const RecordTable& groups_;
  RecordTable seen_;
  RecordSpill spill_;
  RecordBatch waiting_;
};

}  // namespace hbase_fdw
