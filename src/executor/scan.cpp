#include "executor/scan.h"

#include <algorithm>
#include <utility>

#include "pg/guard.h"
#include "pg/server.h"
#include "pg/settings.h"

extern "C" {
#include <executor/executor.h>
#include <utils/acl.h>
}

namespace hbase_fdw {
namespace {

const ForeignScan* PlanOf(const ForeignScanState* node) {
  return As<ForeignScan>(node->ss.ps.plan);
}

// A row's key and cells are not for someone who may read only some columns, or only a view.
bool ConcealsData(const ScanSource& source) {
  return source.spec.conceals_data || CallPostgres([&]() noexcept {
           return pg_class_aclcheck(source.table.relation_id, GetUserId(), ACL_SELECT) !=
                  ACLCHECK_OK;
         });
}

}  // namespace

ScanSource::ScanSource(const ForeignScanState* node)
    : spec(ScanSpec::FromList(PlanOf(node)->fdw_private)),
      range_index(bms_next_member(PlanOf(node)->fs_relids, -1)),
      table(LoadTableMapping(exec_rt_fetch(range_index, node->ss.ps.state)->relid)),
      cluster(ClusterFor(table.server_id, UserFor(node->ss.ps.state, range_index))) {}

Scan::Scan(ForeignScanState* node)
    : node_(node),
      context_(node->ss.ps.ps_ExprContext),
      source_(node),
      mark_(source_.table.hbase_name),
      work_(CallPostgres(
          [&]() noexcept { return RemoteWork::Of(source_.spec, source_.table.relation_id); })),
      decoder_(source_.table, ConcealsData(source_)),
      plan_builder_(source_.spec, work_, decoder_, context_),
      output_columns_(decoder_.UseColumnsOf(source_.spec.outputs, kSpecRangeIndex)),
      row_slot_(node->ss.ss_ScanTupleSlot) {
  PrepareConditions();
  if (source_.spec.operation != Operation::kAggregate) return;
  group_.resize(list_length(work_.group_keys) + list_length(work_.accumulators));
  CallPostgres([&]() noexcept {
    EState* estate = node->ss.ps.state;
    Relation relation = ExecOpenScanRelation(estate, source_.range_index, 0);
    row_slot_ = ExecInitExtraTupleSlot(estate, RelationGetDescr(relation), &TTSOpsVirtual);
    single_row_group_ = Allocate(SingleRowGroup(source_.spec, work_, context_));
  });
}

// The scan runs the plan's own quals too, since it decodes each one's columns only if a row gets
// that far, and must fit them among the remote ones for a row that is handed back.
void Scan::PrepareConditions() {
  const ScanSpec& spec = source_.spec;
  int next_remote = 0;
  int next_local = 0;
  for (int i = 0; i < list_length(spec.is_remote); ++i) {
    const bool is_remote = list_nth_int(spec.is_remote, i) != 0;
    Expr* condition = is_remote ? Nth<Expr>(spec.conditions, next_remote++)
                                : Nth<Expr>(node_->ss.ps.plan->qual, next_local++);
    ExprState* state = CallPostgres([&]() noexcept {
      return is_remote ? PrepareExpression(condition, node_->ss.ps.state)
                       : ExecInitExpr(condition, &node_->ss.ps);
    });
    conditions_.push_back(
        {state, decoder_.UseColumnsOf(condition, is_remote ? kSpecRangeIndex : source_.range_index),
         is_remote});
  }
  node_->ss.ps.qual = nullptr;
}

void Scan::Start() {
  const ScanSpec& spec = source_.spec;
  ReadRequest request = NewReadRequest(source_.table, plan_builder_.Build(), spec.pushdown);
  if (spec.operation == Operation::kLookup &&
      std::ranges::all_of(request.ranges, &KeyRange::IsSingleKey)) {
    request.method = ReadMethod::kLookup;
  }
  if (spec.operation != Operation::kTopN) request.rows_wanted = plan_builder_.RowsWanted();
  request.require_endpoint = settings::pushdown == settings::kPushdownRequire &&
                             (spec.conditions != NIL || spec.operation == Operation::kAggregate);
  scheduler_.emplace(source_.cluster, std::move(request), statistics_.reads);
}

void Scan::Stop() {
  scheduler_.reset();
  rows_ = {};
  groups_ = {};
  page_ = {};
}

bool Scan::NextPage() {
  if (!scheduler_) Start();
  rows_ = {};
  groups_ = {};
  std::optional<plan::Page> page = scheduler_ ? scheduler_->Next() : std::nullopt;
  if (!page) return false;
  page_ = std::move(*page);
  rows_ = decoder_.RowsOf(page_);
  if (single_row_group_ != nullptr) groups_ = PageGroups(page_.groups(), work_);
  next_row_ = next_group_ = 0;

  statistics_.rows_from_files += page_.rows_from_files();
  statistics_.rows_from_scanner += page_.rows_from_scanner();
  statistics_.rows_sent += rows_.size() + groups_.size();
  if (source_.spec.FiltersRemotely()) statistics_.rows_handed_back += rows_.CountHandedBack();
  if (page_.scanner_reason() != plan::Page::SCANNER_REASON_NONE) {
    statistics_.scanner_reasons.emplace(page_.scanner_reason(), page_.scanner_detail());
  }
  return true;
}

// Returns whether the row passes, and if so leaves it in the row slot.
bool Scan::LoadRow(size_t row) {
  decoder_.Begin(rows_, row, row_slot_);
  context_->ecxt_scantuple = row_slot_;
  for (const Condition& condition : conditions_) {
    if (condition.is_remote && !rows_.IsHandedBack(row)) continue;
    decoder_.Decode(condition.columns);
    const bool passes = CallPostgres([&]() noexcept {
      bool is_null = false;
      return DatumGetBool(ExecEvalExpr(condition.state, context_, &is_null)) && !is_null;
    });
    if (passes) continue;
    if (!condition.is_remote) InstrCountFiltered1(node_, 1);
    return false;
  }
  decoder_.Decode(output_columns_);
  return true;
}

void Scan::StoreGroup() {
  TupleTableSlot* slot = node_->ss.ss_ScanTupleSlot;
  const int keys = list_length(work_.group_keys);
  for (int i = 0; i < slot->tts_tupleDescriptor->natts; ++i) {
    const NullableDatum& output =
        group_[i < keys ? i : keys + list_nth_int(work_.state_of, i - keys)];
    slot->tts_values[i] = output.value;
    slot->tts_isnull[i] = output.isnull;
  }
  ExecStoreVirtualTuple(slot);
}

void Scan::Next() {
  do {
    CallPostgres([&]() noexcept { ExecClearTuple(node_->ss.ss_ScanTupleSlot); });
    if (next_group_ < groups_.size()) {
      groups_.Read(next_group_++, group_);
      StoreGroup();
      return;
    }
    while (next_row_ < rows_.size()) {
      if (LoadRow(next_row_++)) {
        if (single_row_group_ == nullptr) return;
        CallPostgres([&]() noexcept { single_row_group_->Compute(group_); });
        StoreGroup();
        return;
      }
      CallPostgres([&]() noexcept {
        CHECK_FOR_INTERRUPTS();
        ExecClearTuple(row_slot_);
        ResetExprContext(context_);
      });
    }
  } while (NextPage());
}

}  // namespace hbase_fdw
