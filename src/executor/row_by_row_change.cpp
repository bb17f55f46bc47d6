#include "executor/row_by_row_change.h"

#include <utility>

#include "client/bytes.h"
#include "pg/guard.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

// A ctid's block number and offset, of which the offset must not be 0.
constexpr uint64_t kOffsetsPerBlock = 1U << 15U;

AttrNumber JunkPosition(const ModifyTableState* statement, const char* name) {
  return CallPostgres([&]() noexcept {
    return ExecFindJunkAttributeInTlist(outerPlanState(statement)->plan->targetlist, name);
  });
}

void Seek(BufFile* file, uint64_t offset) noexcept {
  if (BufFileSeekBlock(file, static_cast<long>(offset / BLCKSZ)) != 0 ||
      BufFileSeek(file, 0, static_cast<off_t>(offset % BLCKSZ), SEEK_CUR) != 0) {
    ereport(ERROR, errcode_for_file_access(), errmsg("could not seek in a temporary file"));
  }
}

std::string Read(BufFile* file, size_t size) {
  std::string bytes(size, '\0');
  CallPostgres([&]() noexcept {
    if (BufFileRead(file, bytes.data(), size) == size) return;
    ereport(ERROR, errcode_for_file_access(), errmsg("could not read from a temporary file"));
  });
  return bytes;
}

}  // namespace

RowByRowChange::RowByRowChange(ModifyTableState* statement, ResultRelInfo* relation,
                               ForeignScanState* node, Scan& scan)
    : changer_(relation, statement->operation, node, scan,
               As<ModifyTable>(statement->ps.plan)->returningLists != NIL),
      estate_(statement->ps.state),
      ctid_position_(JunkPosition(statement, "ctid")),
      whole_row_position_(JunkPosition(statement, "wholerow")),
      old_row_(NewRowSlot(estate_, relation)),
      new_row_(NewRowSlot(estate_, relation)),
      has_join_(As<ModifyTable>(statement->ps.plan)->rowMarks != NIL) {
  scan.Listen([this, &scan](const PageRows& rows, size_t row, TupleTableSlot* slot) {
    Remember(StoredRow::Of(rows, row, scan.fields().mapping().cells_size()), slot);
  });
}

void RowByRowChange::Remember(const StoredRow& stored, TupleTableSlot* slot) {
  last_ = stored;
  last_offset_ = end_offset_;
  ItemPointerSet(&slot->tts_tid, last_offset_ / kOffsetsPerBlock,
                 (last_offset_ % kOffsetsPerBlock) + 1);
  if (!has_join_) {
    ++end_offset_;
    return;
  }
  const std::string bytes = stored.Serialize();
  std::string record;
  AppendBigEndian(record, static_cast<uint32_t>(bytes.size()));
  record += bytes;
  CallPostgres([&]() noexcept {
    MemoryContext caller = MemoryContextSwitchTo(estate_->es_query_cxt);
    if (earlier_ == nullptr) earlier_ = BufFileCreateTemp(false);
    Seek(earlier_, end_offset_);
    BufFileWrite(earlier_, record.data(), record.size());
    MemoryContextSwitchTo(caller);
  });
  end_offset_ += record.size();
}

StoredRow RowByRowChange::ReadAt(uint64_t offset) {
  if (earlier_ == nullptr) throw Error(sqlstate::kFdwError, "lost track of a row to be changed");
  CallPostgres([&]() noexcept { Seek(earlier_, offset); });
  const auto size = ReadBigEndian<uint32_t>(Read(earlier_, sizeof(uint32_t)));
  return StoredRow::Parse(Read(earlier_, size));
}

std::optional<StoredRow> RowByRowChange::RecallOnce(TupleTableSlot* plan_row) {
  const uint64_t offset = CallPostgres([&]() noexcept {
    bool is_null = false;
    const Datum ctid = ExecGetJunkAttribute(plan_row, ctid_position_, &is_null);
    const auto* place = As<ItemPointerData>(DatumGetPointer(ctid));
    return (ItemPointerGetBlockNumber(place) * kOffsetsPerBlock) +
           ItemPointerGetOffsetNumber(place) - 1;
  });
  StoredRow stored = offset == last_offset_ ? last_ : ReadAt(offset);
  if (has_join_ && !changed_.insert(changer_.IdentityOf(stored)).second) return std::nullopt;
  return stored;
}

void RowByRowChange::LoadOldRow(TupleTableSlot* plan_row, TupleTableSlot* row) const {
  CallPostgres([&]() noexcept {
    bool is_null = true;
    const Datum whole = AttributeNumberIsValid(whole_row_position_)
                            ? ExecGetJunkAttribute(plan_row, whole_row_position_, &is_null)
                            : 0;
    if (is_null) {
      ExecStoreAllNullTuple(row);
    } else {
      ExecStoreHeapTupleDatum(whole, row);
    }
  });
}

bool RowByRowChange::Delete(TupleTableSlot* row, TupleTableSlot* plan_row) {
  const std::optional<StoredRow> stored = RecallOnce(plan_row);
  if (!stored) return false;
  LoadOldRow(plan_row, row);
  changer_.Delete(*stored, row);
  return true;
}

bool RowByRowChange::Update(TupleTableSlot* row, TupleTableSlot* plan_row) {
  const std::optional<StoredRow> stored = RecallOnce(plan_row);
  if (!stored) return false;
  LoadOldRow(plan_row, old_row_);
  // A virtual copy, so that values which are made NULL are so in whatever PostgreSQL makes of it.
  CallPostgres([&]() noexcept { ExecCopySlot(new_row_, row); });
  changer_.Update(*stored, old_row_, new_row_);
  CallPostgres([&]() noexcept { ExecCopySlot(row, new_row_); });
  return true;
}

void RowByRowChange::End() {
  changer_.Finish();
  if (earlier_ == nullptr) return;
  CallPostgres([&]() noexcept { BufFileClose(std::exchange(earlier_, nullptr)); });
}

}  // namespace hbase_fdw
