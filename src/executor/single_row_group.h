// Makes a partial group of one handed-back row, with PostgreSQL's own expressions and transition
// functions, so that its value, or its error, is exactly a heap table's.
#pragma once

#include <span>

#include "executor/plan_builder.h"

namespace hbase_fdw {

// Lives in the query's memory context.
class SingleRowGroup {
 public:
  SingleRowGroup(const ScanSpec& spec, const RemoteWork& work, ExprContext* context) noexcept;

  // For the context's scan tuple, fills in the keys, and then a state for each accumulator.
  void Compute(std::span<NullableDatum> outputs) noexcept;

 private:
  struct Transition;

  NullableDatum Evaluate(ExprState* expression) noexcept;
  NullableDatum ComputeState(Transition& transition) noexcept;

  ExprContext* context_;
  List* keys_ = NIL;  // ExprStates
  List* transitions_ = NIL;
};

}  // namespace hbase_fdw
