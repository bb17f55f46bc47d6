#include "executor/inserter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/write_limits.h"
#include "executor/key_claims.h"
#include "executor/stored_rows.h"
#include "executor/table_access.h"
#include "pg/guard.h"

extern "C" {
#include <commands/trigger.h>
#include <executor/executor.h>
}

namespace hbase_fdw {
namespace {

bool HasAfterTriggers(const ResultRelInfo* table) {
  const TriggerDesc* triggers = table ? table->ri_TrigDesc : nullptr;
  return triggers && (triggers->trig_insert_after_row || triggers->trig_insert_after_statement);
}

bool IsCopy(const EState* estate) { return estate->es_plannedstmt == nullptr; }

// PostgreSQL lets no other kind of ON CONFLICT reach a foreign table.
bool SkipsDuplicates(const ModifyTableState* statement) {
  const auto* plan = As<ModifyTable>(statement->ps.plan);
  return plan != nullptr && plan->onConflictAction != ONCONFLICT_NONE;
}

// Leaves the last row of each key.
void DropReplaced(std::vector<RowWrite>& rows) {
  std::ranges::reverse(rows);
  std::ranges::stable_sort(rows, {}, &RowWrite::key);
  const auto replaced = std::ranges::unique(rows, {}, &RowWrite::key);
  rows.erase(replaced.begin(), replaced.end());
}

}  // namespace

Inserter::Inserter(const ModifyTableState* statement, ResultRelInfo* relation)
    : TableWrites(statement->ps.state, relation),
      key_encoder_(table()),
      cell_encoder_(table(), table().AllColumns()),
      skips_duplicates_(SkipsDuplicates(statement)),
      batch_size_(table().batch_size),
      spool_(estate(), RelationGetDescr(relation->ri_RelationDesc)) {
  if (table().HasCellsLayout() &&
      (skips_duplicates_ || table().on_duplicate == OnDuplicate::kError)) {
    throw Error(
        sqlstate::kFeatureNotSupported,
        fmt::format(R"(cannot look for duplicates in foreign table "{}")", table().relation_name),
        "Under layout 'cells', INSERT adds a version of the cell.",
        R"(Leave out ON CONFLICT, and the option "on_duplicate".)");
  }
  // COPY fires its triggers before it says that it has ended, and passes no hook on the way.
  if (IsCopy(estate()) &&
      (HasAfterTriggers(relation) || HasAfterTriggers(relation->ri_RootResultRelInfo))) {
    batch_size_ = 1;
  }
}

// A plan's invalItems list the user's functions that it calls, and any of them may run a query.
bool Inserter::MustWait() const {
  return !spool_.IsEmpty() || (!IsCopy(estate()) && (ReadMark::ExistsFor(table().hbase_name) ||
                                                     estate()->es_plannedstmt->invalItems != NIL));
}

size_t Inserter::Insert(std::span<TupleTableSlot* const> rows) {
  if (skips_duplicates_) return InsertNew(rows);
  for (TupleTableSlot* row : rows) MustWait() ? spool_.Put(row) : Add(row);
  return rows.size();
}

size_t Inserter::InsertNew(std::span<TupleTableSlot* const> rows) {
  std::vector<RowWrite> writes;
  for (TupleTableSlot* row : rows) writes.push_back(Encode(row));
  const std::vector<bool> are_free = FindFreeKeys(target(), writes);
  if (std::ranges::count(are_free, false) != 0 && AreKeysAboutToBeFreed()) {
    throw Error(
        sqlstate::kFeatureNotSupported,
        fmt::format(R"(cannot look for duplicates in foreign table "{}")", table().relation_name),
        "The same statement deletes or moves some of its rows, and has yet to write that.",
        "Use two statements, or leave out ON CONFLICT.");
  }
  const size_t spooled_before = spooled_keys_.size();
  std::vector<RowWrite> claims;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!are_free[i]) continue;
    if (!MustWait()) {
      claims.push_back(std::move(writes[i]));
    } else if (spooled_keys_.insert(writes[i].key).second) {
      spool_.Put(rows[i]);
    }
  }
  if (claims.empty()) return spooled_keys_.size() - spooled_before;
  return std::ranges::count(ClaimKeys(target(), std::move(claims)), true);
}

RowWrite Inserter::Encode(TupleTableSlot* row) {
  CallPostgres([&]() noexcept { slot_getallattrs(row); });
  const bool replaces = table().on_duplicate == OnDuplicate::kReplace && !skips_duplicates_;
  RowWrite write;
  InScratchMemory([&] {
    write.key = key_encoder_.Encode(row);
    write.cells = cell_encoder_.Encode(row, replaces);
  });
  write.time_to_live = table().cell_ttl;
  return write;
}

void Inserter::Add(TupleTableSlot* row) {
  const RowWrite& write = batch_.emplace_back(Encode(row));
  batch_bytes_ += RowBytes(write) + (write.cells.size() * sizeof(CellWrite));
  if (batch_.size() >= batch_size_ || batch_bytes_ >= kMaxBatchBytes) Send();
}

void Inserter::Send() {
  if (batch_.empty()) return;
  batch_bytes_ = 0;
  std::vector<RowWrite> rows = std::exchange(batch_, {});
  if (skips_duplicates_) {
    // They have been counted as inserted.
    if (std::ranges::count(ClaimKeys(target(), std::move(rows)), false) == 0) return;
    throw ConcurrentChange(table());
  }
  if (table().on_duplicate == OnDuplicate::kError) {
    const std::vector<std::string> keys = KeysOf(rows);
    RefuseTakenKeys(table(), keys, FindFreeKeys(target(), rows));
    RefuseTakenKeys(table(), keys, ClaimKeys(target(), std::move(rows)));
    return;
  }
  if (table().on_duplicate == OnDuplicate::kReplace && !table().HasCellsLayout()) {
    DropReplaced(rows);
    DeleteOldEntries(rows);
  }
  target().writer.Write(std::move(rows));
  if (batch_size_ == 1) target().writer.Finish();
}

// Only HBase knows which cells a map has.
void Inserter::DeleteOldEntries(std::vector<RowWrite>& rows) {
  RowFields fields(table());
  std::vector<std::pair<const ColumnMapping*, size_t>> maps;
  for (const ColumnMapping& column : table().columns) {
    if (!column.map) continue;
    maps.emplace_back(&column,
                      fields.UseBytes(plan::CellAddress::MAP, column.family, column.qualifier));
  }
  if (maps.empty()) return;
  target().writer.Finish();
  const std::vector<std::string> keys = KeysOf(rows);
  const auto stored = FetchRows(target(), fields, {keys.begin(), keys.end()});
  for (RowWrite& row : rows) {
    const auto old = stored.find(row.key);
    if (old == stored.end()) continue;
    InScratchMemory([&] {
      for (const auto& [column, cell] : maps) {
        DeleteOtherEntries(*column, old->second.BytesOrEmpty(cell), {}, row.cells);
      }
    });
  }
}

void Inserter::Flush() {
  while (TupleTableSlot* row = spool_.Take()) Add(row);
  Send();
}

}  // namespace hbase_fdw
