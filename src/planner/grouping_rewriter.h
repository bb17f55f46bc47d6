// Rewrites a query to take groups from one table's scan, as early_grouping.h describes.
#pragma once

#include "planner/table_info.h"

namespace hbase_fdw {

// The distinct Aggrefs of this query level.
List* AggregatesOf(const PlannerInfo* root) noexcept;

// The Aggref that gives an aggregate's state instead of its result.
Expr* PartialOf(const Aggref* aggregate) noexcept;

Expr* NullLike(const Expr* expression) noexcept;
Expr* IfThenElse(Expr* condition, Expr* if_true, Expr* otherwise) noexcept;

class GroupingRewriter {
 public:
  // The columns that joins and local conditions need are keys from the start.
  GroupingRewriter(PlannerInfo* root, const TableInfo& table,
                   const List* local_conditions) noexcept;

  // Groups by every column that is needed, and leaves the query as it is.
  void KeepAllColumns() noexcept;
  void RewriteQuery(const List* aggregates) noexcept;

  [[nodiscard]] ScanSpec spec() const noexcept;
  [[nodiscard]] List* scan_target_list() const { return scan_target_list_; }

 private:
  void ListColumns() noexcept;
  void AddColumnKey(Var* column) noexcept;
  void AddColumnKeysOf(const void* expression) noexcept;
  bool HasColumnOutsideKeys(const Node* node) const noexcept;
  Expr* AddOutput(Expr* expression, List** positions) noexcept;

  Node* RewriteInput(Node* node) noexcept;
  Node* RewriteAggregate(Aggref* aggregate) noexcept;
  Node* Merging(Aggref* aggregate) noexcept;
  Node* Replace(Node* node, bool adds_keys) noexcept;
  Expr* IfGroup(Expr* of_group, Expr* of_row) const noexcept;

  PlannerInfo* root_;
  const TableInfo& table_;
  Translator translator_;
  ScanSpec spec_;
  List* key_positions_ = NIL;
  List* state_positions_ = NIL;
  List* scan_target_list_ = NIL;
  Expr* flag_ = nullptr;
  // The query's group keys and aggregates, and what stands for each.
  List* originals_ = NIL;
  List* replacements_ = NIL;
};

}  // namespace hbase_fdw
