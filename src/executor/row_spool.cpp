#include "executor/row_spool.h"

#include <utility>

#include "pg/datum.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
#include <utils/tuplestore.h>
}

namespace hbase_fdw {
namespace {

TupleTableSlot* NewBytesSlot(EState* estate) noexcept {
  MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
  TupleDesc columns = CreateTemplateTupleDesc(1);
  TupleDescInitEntry(columns, 1, "bytes", BYTEAOID, -1, 0);
  TupleTableSlot* slot = ExecInitExtraTupleSlot(estate, columns, &TTSOpsVirtual);
  MemoryContextSwitchTo(caller);
  return slot;
}

}  // namespace

void RowSpool::Put(TupleTableSlot* row) {
  CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(estate_->es_query_cxt);
    if (slot_ == nullptr) slot_ = ExecInitExtraTupleSlot(estate_, columns_, &TTSOpsMinimalTuple);
    if (store_ == nullptr) store_ = tuplestore_begin_heap(false, false, work_mem);
    tuplestore_puttupleslot(store_, row);
    MemoryContextSwitchTo(caller);
  });
}

TupleTableSlot* RowSpool::Take() {
  if (store_ == nullptr) return nullptr;
  return CallPostgres([&]() noexcept -> TupleTableSlot* {
    CHECK_FOR_INTERRUPTS();
    // A row from the disk is allocated in the current context, and freed with the next one.
    MemoryContext caller = MemoryContextSwitchTo(estate_->es_query_cxt);
    const bool has_row = tuplestore_gettupleslot(store_, true, false, slot_);
    MemoryContextSwitchTo(caller);
    if (!has_row) {
      tuplestore_end(std::exchange(store_, nullptr));
      return nullptr;
    }
    slot_getallattrs(slot_);
    return slot_;
  });
}

BytesSpool::BytesSpool(EState* estate)
    : input_(CallPostgres([&]() noexcept { return NewBytesSlot(estate); })),
      rows_(estate, input_->tts_tupleDescriptor) {}

void BytesSpool::Put(std::string_view bytes) {
  CallPostgres([&]() noexcept { ExecStoreAllNullTuple(input_); });
  input_->tts_values[0] = BytesToDatum(bytes);
  input_->tts_isnull[0] = false;
  rows_.Put(input_);
}

std::optional<std::string_view> BytesSpool::Take() {
  const TupleTableSlot* row = rows_.Take();
  if (row == nullptr) return std::nullopt;
  return VarlenaBytes(row->tts_values[0]);
}

}  // namespace hbase_fdw
