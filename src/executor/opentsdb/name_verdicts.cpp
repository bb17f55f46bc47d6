#include "executor/opentsdb/name_verdicts.h"

#include "core/key_ranges.h"
#include "core/opentsdb/uid_verdicts.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "planner/row_independence.h"

extern "C" {
#include <executor/executor.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
}

namespace hbase_fdw {
namespace {

using plan::UidVerdicts;

// The condition with literals for its constants, and with the name taken from the context.
Node* Bound(const Node* node, const NameTest& test, const NullableDatum* constants) noexcept {
  if (equal(node, test.name)) {
    CoerceToDomainValue* name = makeNode(CoerceToDomainValue);
    name->typeId = exprType(node);
    name->typeMod = exprTypmod(node);
    name->collation = exprCollation(node);
    return As<Node>(name);
  }
  for (int i = 0; i < list_length(test.constants); ++i) {
    if (list_nth(test.constants, i) != node) continue;
    Const* literal = makeNullConst(exprType(node), exprTypmod(node), exprCollation(node));
    literal->constvalue = constants[i].value;
    literal->constisnull = constants[i].isnull;
    return As<Node>(literal);
  }
  return MapChildren(node, [&](const Node* child) { return Bound(child, test, constants); });
}

// Has all its memory in a context of its own, which an error leaves to the current one.
class NameJudge {
 public:
  NameJudge(const NameTest& test, const std::vector<NullableDatum>& constants) {
    CallPostgres([&]() noexcept {
      memory_ = AllocSetContextCreateInternal(CurrentMemoryContext, "hbase_fdw names",
                                              ALLOCSET_DEFAULT_SIZES);
      MemoryContext caller = MemoryContextSwitchTo(memory_);
      Node* condition = Bound(test.condition, test, constants.data());
      convert_saop_to_hashed_saop(condition);
      state_ = ExecInitExpr(As<Expr>(condition), nullptr);
      context_ = CreateStandaloneExprContext();
      MemoryContextSwitchTo(caller);
    });
  }

  // Null is a tag that the series lacks.
  Verdict Judge(const std::string* name) {
    MemoryContext caller = MemoryContextSwitchTo(context_->ecxt_per_tuple_memory);
    Verdict verdict = UidVerdicts::HAND_BACK;
    try {
      context_->domainValue_isNull = name == nullptr;
      context_->domainValue_datum = name ? ToDatum(plan::Type::TEXT, std::string_view(*name)) : 0;
      verdict = CallPostgresOnData([&]() noexcept {
        CHECK_FOR_INTERRUPTS();
        bool is_null = false;
        const bool holds = DatumGetBool(ExecEvalExpr(state_, context_, &is_null));
        if (is_null) return UidVerdicts::UNKNOWN;
        return holds ? UidVerdicts::HOLDS : UidVerdicts::FAILS;
      });
    } catch (const Error&) {
      verdict = UidVerdicts::HAND_BACK;  // A row that has the name will raise the error again.
    }
    MemoryContextSwitchTo(caller);
    CallPostgres([&]() noexcept { ResetExprContext(context_); });
    return verdict;
  }

  void Free() {
    CallPostgres([&]() noexcept { MemoryContextDelete(memory_); });
  }

 private:
  MemoryContext memory_ = nullptr;
  ExprState* state_ = nullptr;
  ExprContext* context_ = nullptr;
};

// As the uid table stores them.
RangeSet NamesThatMayPass(const plan::Expression& as_text, const ColumnCodec& codec) {
  plan::Plan plan;
  *plan.add_conditions() = as_text;
  plan::Column& name = *plan.mutable_mapping()->add_columns();
  DescribeType(codec.stored.type, *name.mutable_type());
  name.set_key_piece(0);
  return KeyRangesFor({{"", codec.stored}}, plan);
}

}  // namespace

UidVerdicts NameVerdicts::Of(const NameTest& test, const std::optional<plan::Expression>& as_text) {
  if (const auto known = fixed_.find(&test); known != fixed_.end()) return known->second;
  UidVerdicts verdicts = Resolve(
      test, as_text ? NamesThatMayPass(*as_text, names_.mapping().name_codec) : Everything());
  if (CallPostgres([&]() noexcept { return ExecutorParametersOf(test.condition) == nullptr; })) {
    fixed_.emplace(&test, verdicts);
  }
  return verdicts;
}

UidVerdicts NameVerdicts::Resolve(const NameTest& test, const RangeSet& candidates) {
  std::vector<NullableDatum> values;
  for (Expr* constant : Items<Expr>(test.constants)) {
    const std::optional<NullableDatum> value = constants_.Evaluate(constant);
    if (!value) return VerdictRuns(UidVerdicts::HAND_BACK).Finish(UidVerdicts::HAND_BACK);
    values.push_back(*value);
  }
  NameJudge judge(test, values);
  // Where all names are read, any other uid has none, and on_error decides.
  VerdictRuns runs(candidates == Everything() ? UidVerdicts::HAND_BACK : UidVerdicts::FAILS);
  names_.ForEach(
      test.is_of_metric ? UidKind::kMetric : UidKind::kTagValue, candidates,
      [&](uint64_t uid, const std::string& name) { return runs.Add(uid, judge.Judge(&name)); });
  const Verdict if_missing = judge.Judge(nullptr);
  judge.Free();
  return runs.Finish(if_missing);
}

}  // namespace hbase_fdw
