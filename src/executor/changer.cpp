#include "executor/changer.h"

#include <fmt/format.h>

#include <utility>

#include "client/bytes.h"
#include "client/write_limits.h"
#include "executor/key_encoder.h"
#include "executor/row_moves.h"
#include "pg/guard.h"
#include "pg/settings.h"

extern "C" {
#include <executor/executor.h>
#include <utils/datum.h>
#include <utils/partcache.h>
}

namespace hbase_fdw {
namespace {

// A move holds whole rows, of which the scan may have read little.
constexpr size_t kMaxMoves = 256;

std::string Pack(const ColumnNumbers& columns) {
  std::string bytes;
  for (const AttrNumber number : columns) AppendBigEndian(bytes, number);
  return bytes;
}

ColumnNumbers Unpack(std::string_view bytes) {
  ColumnNumbers columns;
  for (; !bytes.empty(); bytes.remove_prefix(sizeof(AttrNumber))) {
    columns.insert(ReadBigEndian<AttrNumber>(bytes));
  }
  return columns;
}

bool HaveSameValue(TupleTableSlot* left, TupleTableSlot* right, AttrNumber number) noexcept {
  const FormData_pg_attribute* column = TupleDescAttr(left->tts_tupleDescriptor, number - 1);
  bool left_is_null = false;
  bool right_is_null = false;
  const Datum left_value = slot_getattr(left, number, &left_is_null);
  const Datum right_value = slot_getattr(right, number, &right_is_null);
  if (left_is_null || right_is_null) return left_is_null == right_is_null;
  return datum_image_eq(left_value, right_value, column->attbyval, column->attlen);
}

}  // namespace

TupleTableSlot* NewRowSlot(EState* estate, const ResultRelInfo* relation) {
  return CallPostgres([&]() noexcept {
    return ExecInitExtraTupleSlot(estate, RelationGetDescr(relation->ri_RelationDesc),
                                  &TTSOpsVirtual);
  });
}

Changer::Changer(ResultRelInfo* relation, CmdType operation, ForeignScanState* node, Scan& scan,
                 bool has_returning)
    : TableWrites(node->ss.ps.state, relation),
      relation_(relation),
      shape_(ChangeShape::Of(relation, operation, has_returning, node, scan)),
      key_columns_(ColumnsOfKey(table())),
      encoder_(ChangeEncoder::For(table(), shape_, scan.fields())),
      rows_(estate(), RelationGetDescr(relation->ri_RelationDesc)),
      origins_(estate()),
      batch_rows_(estate(), RelationGetDescr(relation->ri_RelationDesc)) {
  if (!target().cluster->options().authorizations.empty()) {
    throw Error(
        sqlstate::kFeatureNotSupported,
        fmt::format(R"(cannot change rows of foreign table "{}" under visibility labels)",
                    table().relation_name),
        "A delete without labels would leave labelled cells, and a new value would have none.",
        R"(Use HBase's own client, or a user mapping without "authorizations".)");
  }
  if (!settings::as_of) return;
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              fmt::format(R"(cannot change the past of foreign table "{}")", table().relation_name),
              "The setting hbase_fdw.as_of hides the newest cells.", "RESET hbase_fdw.as_of.");
}

ColumnNumbers Changer::ColumnsNeeded() const {
  ColumnNumbers columns = shape_.read;
  if (shape_.is_delete) return columns;
  const bool may_move = std::ranges::any_of(
      shape_.changeable, [&](AttrNumber number) { return key_columns_.contains(number); });
  if (may_move) columns.insert(key_columns_.begin(), key_columns_.end());
  const List* bounds =
      CallPostgres([&]() noexcept { return RelationGetPartitionQual(relation_->ri_RelationDesc); });
  columns.merge(ColumnsIn(bounds, 1, table()));
  return columns;
}

// A key is made anew only if its values differ, since the stored one may be spelt another way.
ColumnNumbers Changer::ChangedColumns(TupleTableSlot* old_row, TupleTableSlot* new_row) const {
  ColumnNumbers changed;
  for (const AttrNumber number : shape_.changeable) {
    const bool is_rewritten = shape_.assigned.contains(number) && !key_columns_.contains(number);
    if (is_rewritten ||
        !CallPostgres([&]() noexcept { return HaveSameValue(old_row, new_row, number); })) {
      changed.insert(number);
    }
  }
  return changed;
}

void Changer::Delete(const StoredRow& stored, TupleTableSlot* old_row) {
  Collect(stored, old_row, {});
}

void Changer::Update(const StoredRow& stored, TupleTableSlot* old_row, TupleTableSlot* new_row) {
  CallPostgres([&]() noexcept {
    slot_getallattrs(new_row);
    // PostgreSQL neither checks this for a foreign table, nor moves a row out of one.
    if (relation_->ri_RelationDesc->rd_rel->relispartition) {
      ExecPartitionCheck(relation_, new_row, estate(), true);
    }
  });
  InScratchMemory([&] { Collect(stored, new_row, ChangedColumns(old_row, new_row)); });
}

RowChange Changer::Encode(const StoredRow& stored, TupleTableSlot* row,
                          const ColumnNumbers& changed) {
  RowChange change;
  InScratchMemory([&] {
    change = shape_.is_delete ? encoder_->Delete(stored) : encoder_->Update(stored, row, changed);
  });
  return change;
}

void Changer::Collect(const StoredRow& stored, TupleTableSlot* row, const ColumnNumbers& changed) {
  RowChange change = Encode(stored, row, changed);
  frees_keys_ |= shape_.is_delete || change.new_key.has_value();
  if (change.new_key) change.write.key = *change.new_key;
  CheckLimits(table().hbase_name, change.write);
  InScratchMemory([&] {
    rows_.Put(row);
    origins_.Put(stored.Serialize());
    origins_.Put(Pack(changed));
  });
}

Changer::Batch Changer::TakeBatch() {
  Batch batch;
  size_t moves = 0;
  while (std::cmp_less(batch.changes.size(), table().batch_size) && batch.bytes < kMaxBatchBytes &&
         moves < kMaxMoves) {
    TupleTableSlot* row = rows_.Take();
    const std::optional<std::string_view> origin = origins_.Take();
    if (row == nullptr || !origin) break;
    batch.bytes += origin->size();
    const StoredRow& stored = batch.stored.emplace_back(StoredRow::Parse(*origin));
    const ColumnNumbers changed = Unpack(origins_.Take().value_or(""));
    batch_rows_.Put(row);
    const RowChange& change = batch.changes.emplace_back(Encode(stored, row, changed));
    batch.bytes += RowBytes(change.write);
    moves += change.new_key ? 1 : 0;
  }
  return batch;
}

// Returns for each whether it was made.
std::vector<bool> Changer::Write(std::vector<RowChange> changes) {
  std::vector<RowWrite> plain;
  std::vector<RowWrite> conditional;
  std::vector<RowChange> moves;
  std::vector<size_t> conditional_places;
  std::vector<size_t> move_places;
  for (size_t i = 0; i < changes.size(); ++i) {
    RowWrite& write = changes[i].write;
    if (changes[i].new_key) {
      move_places.push_back(i);
      moves.push_back(std::move(changes[i]));
    } else if (!write.condition) {
      plain.push_back(std::move(write));
    } else if (!write.cells.empty()) {
      conditional_places.push_back(i);
      conditional.push_back(std::move(write));
    }
  }
  std::vector<bool> are_made(changes.size(), true);
  const auto note = [&](const std::vector<size_t>& places, const std::vector<bool>& outcomes) {
    for (size_t i = 0; i < places.size(); ++i) are_made[places[i]] = outcomes[i];
  };
  if (!plain.empty()) target().writer.Write(std::move(plain));
  if (!conditional.empty()) {
    note(conditional_places, target().writer.WriteIf(std::move(conditional)));
  }
  if (!moves.empty()) note(move_places, MoveRows(target(), std::move(moves)));
  return are_made;
}

void Changer::Apply(const std::function<void(TupleTableSlot*)>& on_written,
                    const std::function<void(const StoredRow&)>& on_lost) {
  while (!rows_.IsEmpty()) {
    Batch batch = TakeBatch();
    const std::vector<bool> are_made = Write(std::move(batch.changes));
    for (size_t i = 0; TupleTableSlot* row = batch_rows_.Take(); ++i) {
      are_made[i] ? on_written(row) : on_lost(batch.stored[i]);
    }
  }
  target().writer.Finish();
}

void Changer::Flush() {
  Apply([](TupleTableSlot* /*row*/) {},
        [&](const StoredRow& /*row*/) { throw ConcurrentChange(table()); });
}

}  // namespace hbase_fdw
