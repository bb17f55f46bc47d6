// Tapes in one of PostgreSQL's temporary files, under temp_tablespaces and temp_file_limit.
#pragma once

#include <cstdint>

#include "core/groups/record_spill.h"
#include "pg/postgres.h"

struct LogicalTapeSet;

namespace hbase_fdw {

// After an error, PostgreSQL removes the file itself.
class TemporaryTapes final : public Tapes {
 public:
  explicit TemporaryTapes(MemoryContext parent) : parent_(parent) {}

  Tape Create() override;
  void Write(Tape tape, Words words) override;
  void Rewind(Tape tape) override;
  bool Read(Tape tape, std::span<Word> words) override;
  void Drop(Tape tape) override;
  void DropAll();

  [[nodiscard]] uint64_t bytes_written() const { return bytes_written_; }

 private:
  template <class F>
  void Run(F call);

  MemoryContext parent_;
  MemoryContext memory_ = nullptr;
  LogicalTapeSet* file_ = nullptr;
  uint64_t bytes_written_ = 0;
};

}  // namespace hbase_fdw
