#include "core/groups/record_spill.h"

#include <stdexcept>

namespace hbase_fdw {
namespace {

// Each takes two buffers of some 8 kB while it is written.
constexpr size_t kPartitions = 32;

}  // namespace

void RecordSpill::Write(Record record, uint64_t hash) {
  if (being_written_.empty()) being_written_.resize(kPartitions);
  Partition& partition = being_written_[hash % kPartitions];
  partition.unwritten.AddWords(record.words());
  if (partition.unwritten.IsFull()) Flush(partition);
}

void RecordSpill::Flush(Partition& partition) {
  const Words words = partition.unwritten.words();
  if (words.empty()) return;
  if (!partition.tape) partition.tape = tapes_.Create();
  const Word size = words.size();
  tapes_.Write(*partition.tape, {&size, 1});
  tapes_.Write(*partition.tape, words);
  partition.unwritten.Clear();
}

bool RecordSpill::NextPartition() {
  for (Partition& partition : being_written_) {
    Flush(partition);
    if (!partition.tape) continue;
    tapes_.Rewind(*partition.tape);
    unread_.push_back(*partition.tape);
  }
  being_written_.clear();
  if (unread_.empty()) return false;
  being_read_ = unread_.back();
  unread_.pop_back();
  return true;
}

const RecordBatch* RecordSpill::Read() {
  Word size = 0;
  if (!tapes_.Read(being_read_, {&size, 1})) {
    tapes_.Drop(being_read_);
    return nullptr;
  }
  batch_.Clear();
  if (!tapes_.Read(being_read_, {batch_.Extend(size), size})) {
    throw std::runtime_error("a temporary file of groups ends too soon");
  }
  return &batch_;
}

}  // namespace hbase_fdw
