// Evaluates row-independent expressions, so that regions can be sent their values.
#pragma once

#include <map>
#include <optional>

#include "pg/postgres.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace hbase_fdw {

class Constants {
 public:
  explicit Constants(ExprContext* context) : context_(context) {}

  // Nothing if evaluation raises an error: a heap table would raise it only for a row that gets
  // that far. The value lasts at least until the context's next reset.
  std::optional<NullableDatum> Evaluate(Expr* expression);

  // Evaluates now what no rescan can change. Once a plan runs in parallel mode, PostgreSQL allows
  // no subtransaction, and so an error could not be held back.
  void EvaluateIfFixed(Expr* expression);

 private:
  struct Constant {
    ExprState* state;
    Bitmapset* parameters;  // of the executor's own, which subqueries and rescans set
    bool is_evaluated;
    std::optional<NullableDatum> value;
  };

  Constant& Prepare(Expr* expression);
  std::optional<NullableDatum> Run(const Constant& constant) noexcept;

  ExprContext* context_;
  std::map<const Expr*, Constant> constants_;
};

// For an expression of the ScanSpec, which has no subplans and is not worth compiling.
ExprState* PrepareExpression(const void* expression, const EState* estate) noexcept;

}  // namespace hbase_fdw
