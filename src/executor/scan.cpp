#include "executor/scan.h"

#include <fmt/format.h>

#include <utility>

#include "pg/guard.h"
#include "pg/messages.h"

extern "C" {
#include <executor/executor.h>
}

namespace hbase_fdw {

Scan::Scan(ForeignScanState* node)
    : node_(node),
      context_(node->ss.ps.ps_ExprContext),
      source_(node),
      work_(CallPostgres([&]() noexcept { return RemoteWork::Of(source_.spec, source_.table); })),
      decoder_(source_.table, source_.spec.conceals_data || !MayReadWholeTable(source_.table),
               source_.names.get()),
      filter_(node, source_.spec, decoder_),
      output_columns_(decoder_.UseColumnsOf(source_.spec.outputs, kSpecRangeIndex)),
      reader_(node, source_, work_, decoder_, filter_),
      row_slot_(node->ss.ss_ScanTupleSlot),
      group_(list_length(work_.group_keys) + list_length(work_.accumulators)) {
  if (node->ss.ss_currentRelation != nullptr) return;
  CallPostgres([&]() noexcept {
    EState* estate = node->ss.ps.state;
    Relation relation = ExecOpenScanRelation(estate, source_.range_index, 0);
    row_slot_ = ExecInitExtraTupleSlot(estate, RelationGetDescr(relation), &TTSOpsVirtual);
    single_row_group_ = Allocate(SingleRowGroup(source_.spec, work_, context_));
  });
  if (source_.spec.finishes_groups) finisher_.emplace(source_.spec, work_, context_);
}

void Scan::Stop() {
  reader_.Stop();
  rows_ = {};
  groups_ = {};
  page_ = {};
  copies_left_ = 0;
  if (finisher_) finisher_->Stop();
}

void Scan::End() {
  Stop();
  source_.cluster->transport().Rest(Pause::kBetweenStatements);
  decoder_.ReportBadRows();
  const ReadStatistics& reads = statistics().reads;
  if (!reads.is_of_other_protocol) return;
  // Nothing else would explain why every query is slow.
  Warn(fmt::format(R"(the coprocessor of HBase table "{}" is of another version of hbase_fdw)",
                   source_.table.hbase_name),
       fmt::format("Plain scans were used, since {}.", reads.endpoint_problem),
       "Attach the jar of this version with hbase_attach_coprocessor(), or upgrade the extension.");
}

bool Scan::Recheck() {
  if (single_row_group_ == nullptr) return filter_.PassesAgain();
  // PostgreSQL kept no row for a scan of states. It is asking for the next one.
  Next();
  return !TupIsNull(node_->ss.ss_ScanTupleSlot);
}

void Scan::AlsoDecode(const ColumnNumbers& columns) {
  for (const AttrNumber number : columns) output_columns_.fields.push_back(decoder_.Use(number));
}

void Scan::RestartOn(RangeSet keys) {
  Stop();
  reader_.Confine(std::move(keys));
}

bool Scan::NextPage() {
  rows_ = {};
  groups_ = {};
  std::optional<plan::Page> page = reader_.Next();
  if (!page) return false;
  page_ = std::move(*page);
  rows_ = decoder_.RowsOf(page_);
  if (source_.spec.operation == Operation::kAggregate) groups_ = PageGroups(page_.groups(), work_);
  next_row_ = next_group_ = 0;
  return true;
}

bool Scan::LoadRow(size_t row) {
  decoder_.Begin(rows_, row, row_slot_);
  context_->ecxt_scantuple = row_slot_;
  if (!filter_.PassesRow(rows_.IsHandedBack(row)) || !decoder_.Finish(output_columns_))
    return false;
  if (single_row_group_ != nullptr) {
    CallPostgres([&]() noexcept { single_row_group_->Compute(group_); });
    finisher_ ? finisher_->Add(group_) : StoreGroup(true);
  }
  if (on_row_) on_row_(rows_, row, row_slot_);
  return true;
}

bool Scan::LoadGroup(size_t group) {
  groups_.Read(group, group_);
  StoreGroup(true);
  context_->ecxt_scantuple = node_->ss.ss_ScanTupleSlot;
  if (!filter_.PassesGroup()) return false;
  if (source_.spec.repeats_groups) copies_left_ = DatumGetInt64(group_.back().value) - 1;
  return true;
}

void Scan::StoreGroup(bool with_states) {
  const ScanSpec& spec = source_.spec;
  TupleTableSlot* slot = node_->ss.ss_ScanTupleSlot;
  CallPostgres([&]() noexcept { ExecStoreAllNullTuple(slot); });
  const auto store = [&](int position, NullableDatum datum) {
    if (position == kNowhere) return;
    slot->tts_values[position] = datum.value;
    slot->tts_isnull[position] = datum.isnull;
  };
  store(spec.group_flag_position, {BoolGetDatum(true), false});
  const int keys = list_length(spec.group_keys);
  for (int i = 0; i < (with_states ? list_length(spec.positions) : keys); ++i) {
    store(list_nth_int(spec.positions, i),
          group_[i < keys ? i : keys + list_nth_int(work_.state_of, i - keys)]);
  }
}

void Scan::FinishGroups() {
  finisher_->Start(reader_.RowsWanted());
  while (NextPage()) {
    finisher_->Add(groups_);
    for (size_t row = 0; row < rows_.size(); ++row) {
      LoadRow(row);
      ForgetRow();
    }
  }
  page_ = {};
}

void Scan::ForgetRow() {
  CallPostgres([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    ResetExprContext(context_);
  });
}

void Scan::Next() {
  if (finisher_) {
    if (!finisher_->has_started()) FinishGroups();
    finisher_->Next(node_->ss.ss_ScanTupleSlot);
    return;
  }
  if (copies_left_ > 0) {
    --copies_left_;
    groups_.Read(next_group_ - 1, group_);  // The last copy's values went with its memory.
    StoreGroup(false);
    return;
  }
  while (true) {
    if (next_group_ < groups_.size()) {
      if (LoadGroup(next_group_++)) return;
    } else if (next_row_ < rows_.size()) {
      if (LoadRow(next_row_++)) return;
    } else if (!NextPage()) {
      break;
    }
    ForgetRow();
  }
  CallPostgres([&]() noexcept { ExecClearTuple(node_->ss.ss_ScanTupleSlot); });
}

}  // namespace hbase_fdw
