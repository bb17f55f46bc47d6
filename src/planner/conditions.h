// Decides where each of a scan's conditions runs, which index they use, and how many rows they
// leave.
#pragma once

#include "planner/key_conditions.h"
#include "planner/table_info.h"
#include "planner/usable_indexes.h"

namespace hbase_fdw {

// Sorts RestrictInfos as a heap scan would run them: one-time conditions, then by security level,
// then by cost.
List* InExecutionOrder(PlannerInfo* root, List* conditions) noexcept;

class Conditions {
 public:
  // A nested loop passes the other table's columns as parameters. Only a finished plan may claim
  // those; a path makes do with stand-ins.
  enum class Stage : uint8_t { kPath, kPlan };

  // The table's own conditions, and those of a join that a parameterized scan takes on.
  Conditions(PlannerInfo* root, const TableInfo& table, const List* join_conditions = NIL,
             Stage stage = Stage::kPath) noexcept;

  [[nodiscard]] bool is_lookup() const { return key_use_.is_lookup; }
  [[nodiscard]] bool narrows_by_join() const { return narrows_by_join_; }
  [[nodiscard]] const List* translated() const { return translated_; }  // RemoteExpressions
  [[nodiscard]] List* local() const { return local_; }  // RestrictInfos that cannot be shipped

  [[nodiscard]] bool uses_index() const { return index_use_.index != nullptr; }
  [[nodiscard]] double EntriesRead() const { return index_use_.entries; }
  [[nodiscard]] double RowsRead() const noexcept;
  [[nodiscard]] double RowsPassingRemote() const noexcept;
  [[nodiscard]] double RowsPassing() const noexcept;

  // Fills in the spec's conditions, and returns the clauses that are left for the plan's qual.
  // `is_gated` says that a Result above the scan will run the one-time conditions.
  List* Place(ScanSpec& spec, bool is_gated) const noexcept;

 private:
  struct IndexUse {
    const UsableIndex* index;
    Bitmapset* conditions;  // positions in `shippable_`
    double entries;
    double rows;
  };

  void ChooseIndex(const List* indexes) noexcept;
  [[nodiscard]] double RowsLeftBy(List* conditions) const noexcept;

  PlannerInfo* root_;
  const RelOptInfo* relation_;
  List* all_;               // RestrictInfos, in the order in which they run
  List* shippable_ = NIL;   // some of those
  List* clauses_ = NIL;     // for each shippable one, its clause with parameters
  List* translated_ = NIL;  // likewise, its translation
  List* local_ = NIL;
  List* refusals_ = NIL;
  KeyUse key_use_{};  // its positions are in `shippable_`
  IndexUse index_use_{};
  bool narrows_by_join_ = false;
};

}  // namespace hbase_fdw
