#include "executor/temporary_tapes.h"

#include "pg/guard.h"

extern "C" {
#include <utils/logtape.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

LogicalTape* TapeOf(Tapes::Tape tape) { return reinterpret_cast<LogicalTape*>(tape); }

}  // namespace

// Any call may allocate a buffer that must outlive the row.
template <class F>
void TemporaryTapes::Run(F call) {
  CallPostgres([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    if (memory_ == nullptr) {
      memory_ = AllocSetContextCreateInternal(parent_, "hbase_fdw tapes", ALLOCSET_DEFAULT_SIZES);
    }
    MemoryContext caller = MemoryContextSwitchTo(memory_);
    call();
    MemoryContextSwitchTo(caller);
  });
}

Tapes::Tape TemporaryTapes::Create() {
  LogicalTape* tape = nullptr;
  Run([&]() noexcept {
    if (file_ == nullptr) file_ = LogicalTapeSetCreate(true, nullptr, -1);
    tape = LogicalTapeCreate(file_);
  });
  return reinterpret_cast<Tape>(tape);
}

void TemporaryTapes::Write(Tape tape, Words words) {
  Run([&]() noexcept {
    LogicalTapeWrite(TapeOf(tape), As<void>(words.data()), words.size_bytes());
  });
  bytes_written_ += words.size_bytes();
}

void TemporaryTapes::Rewind(Tape tape) {
  Run([&]() noexcept { LogicalTapeRewindForRead(TapeOf(tape), BLCKSZ); });
}

bool TemporaryTapes::Read(Tape tape, std::span<Word> words) {
  size_t bytes = 0;
  Run([&]() noexcept { bytes = LogicalTapeRead(TapeOf(tape), words.data(), words.size_bytes()); });
  return bytes == words.size_bytes();
}

void TemporaryTapes::Drop(Tape tape) {
  Run([&]() noexcept { LogicalTapeClose(TapeOf(tape)); });
}

void TemporaryTapes::DropAll() {
  if (file_ == nullptr) return;
  CallPostgres([&]() noexcept {
    LogicalTapeSetClose(std::exchange(file_, nullptr));
    MemoryContextReset(memory_);
  });
}

}  // namespace hbase_fdw
