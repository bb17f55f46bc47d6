// Writes many records at once, a column at a time, in loops that have little to decide.
//
// Each column is first measured and then written, in the order of the fields. The records are the
// same as RecordBatch's own functions would make.
#pragma once

#include <array>
#include <cstddef>

#include "core/groups/records.h"
#include "core/vector.h"

namespace hbase_fdw {

class ColumnRecords {
 public:
  static constexpr size_t kMaxRecords = 128;

  // Of the values from `first` on.
  ColumnRecords(size_t first, size_t count) : first_(first), count_(count) { sizes_.fill(1); }

  void MeasureValues(const VectorReader& values);
  void MeasureNulls();
  void MeasureStates(size_t states);
  void EndKey();

  // Makes room in the batch, where nothing else may be added until all columns are written.
  void Begin(RecordBatch& batch);
  void WriteValues(const VectorReader& values);
  void WriteNulls();
  // `state_of` takes an index among the values.
  template <class F>
  void WriteStates(F state_of) {
    for (size_t i = 0; i < count_; ++i) {
      ends_[i] = RecordField::WriteState(ends_[i], state_of(first_ + i));
    }
  }

 private:
  size_t first_;
  size_t count_;
  std::array<size_t, kMaxRecords> sizes_{};
  std::array<size_t, kMaxRecords> key_words_{};
  std::array<Word*, kMaxRecords> ends_{};
};

}  // namespace hbase_fdw
