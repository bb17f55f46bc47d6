// Keeps the records for which a table had no room, and gives them back a partition at a time.
//
// Records with one key go to one partition. What overflows while that is read is divided again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/groups/records.h"

namespace hbase_fdw {

// Temporary files. Each is written, rewound, read and dropped, in that order.
class Tapes {
 public:
  using Tape = uintptr_t;

  virtual ~Tapes() = default;
  virtual Tape Create() = 0;
  virtual void Write(Tape tape, Words words) = 0;
  virtual void Rewind(Tape tape) = 0;
  // Fills all of `words`, or returns false at the tape's end.
  virtual bool Read(Tape tape, std::span<Word> words) = 0;
  virtual void Drop(Tape tape) = 0;
};

class RecordSpill {
 public:
  explicit RecordSpill(Tapes& tapes) : tapes_(tapes) {}

  // `hash` is of the key, and must be by another function for each partition that is read.
  void Write(Record record, uint64_t hash);

  // Ends the writing so far, and turns to a partition not yet read. False if there is none.
  bool NextPartition();
  // Its next records, valid until the next call. Null at its end.
  const RecordBatch* Read();

 private:
  struct Partition {
    std::optional<Tapes::Tape> tape;
    RecordBatch unwritten;
  };

  void Flush(Partition& partition);

  Tapes& tapes_;
  std::vector<Partition> being_written_;
  std::vector<Tapes::Tape> unread_;
  Tapes::Tape being_read_ = 0;
  RecordBatch batch_;
};

}  // namespace hbase_fdw
