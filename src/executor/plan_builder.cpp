#include "executor/plan_builder.h"

#include "core/vector.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/time_zone.h"

extern "C" {
#include <utils/array.h>
}

namespace hbase_fdw {
namespace {

using Form = RemoteExpression::Form;

// Past this, keeping the best rows costs a region more than sending them all.
constexpr uint64_t kMaxTopN = 100'000;

template <class T>
T* Translated(T* translation, const Translator& translator) noexcept {
  if (translation == nullptr) elog(ERROR, "a planned pushdown failed: %s", translator.refusal());
  return translation;
}

struct Elements {
  Datum* values;
  bool* nulls;
  int count;
};

Elements ElementsOf(Datum datum) noexcept {
  ArrayType* array = DatumGetArrayTypeP(datum);
  int16 length = 0;
  bool by_value = false;
  char alignment = 0;
  get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
  Elements elements{};
  deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &elements.values,
                    &elements.nulls, &elements.count);
  return elements;
}

// False if regions have no form for the value.
bool Append(plan::Vector& values, Kind kind, NullableDatum datum) {
  constexpr int kMaxDigits = 250;  // of base 10000, on either side of the point
  const std::optional<Value> value = datum.isnull ? std::nullopt : FromDatum(kind, datum.value);
  if (!datum.isnull && !value) return false;
  const Decimal* decimal = value ? std::get_if<Decimal>(&*value) : nullptr;
  if (decimal && (decimal->weight > kMaxDigits || decimal->scale > 4 * kMaxDigits)) return false;
  AppendValue(values, kind, value);
  return true;
}

}  // namespace

RemoteWork RemoteWork::Of(const ScanSpec& spec, Oid relation_id) noexcept {
  Translator translator(relation_id, kSpecRangeIndex);
  const auto translate_all = [&](const List* expressions) {
    List* translated = NIL;
    for (const Expr* expression : Items<Expr>(expressions)) {
      translated = lappend(translated, Translated(translator.Translate(expression), translator));
    }
    return translated;
  };
  RemoteWork work{translate_all(spec.conditions),
                  translate_all(spec.group_keys),
                  translate_all(spec.sort_keys),
                  NIL,
                  NIL,
                  NIL};
  for (Aggref* aggregate : Items<Aggref>(spec.aggregates)) {
    int state = 0;
    while (state < list_length(work.aggregates) &&
           Nth<Aggref>(work.aggregates, state)->aggtransno != aggregate->aggtransno) {
      ++state;
    }
    work.state_of = lappend_int(work.state_of, state);
    if (state < list_length(work.aggregates)) continue;
    work.aggregates = lappend(work.aggregates, aggregate);
    work.accumulators = lappend(work.accumulators,
                                Translated(TranslateAggregate(translator, aggregate), translator));
  }
  return work;
}

PlanBuilder::PlanBuilder(const ScanSpec& spec, const RemoteWork& work, RowDecoder& decoder,
                         ExprContext* context)
    : spec_(spec), work_(work), decoder_(decoder), constants_(context) {
  for (const List* expressions : {work.conditions, work.group_keys, work.sort_keys}) {
    for (const auto* expression : Items<RemoteExpression>(expressions)) {
      EvaluateFixedConstants(expression);
    }
  }
  for (const auto* accumulator : Items<RemoteAggregate>(work.accumulators)) {
    EvaluateFixedConstants(accumulator->argument);
    EvaluateFixedConstants(accumulator->filter);
  }
}

void PlanBuilder::EvaluateFixedConstants(const RemoteExpression* expression) {
  if (expression == nullptr) return;
  if (expression->constant != nullptr) constants_.EvaluateIfFixed(expression->constant);
  for (const auto* argument : Items<RemoteExpression>(expression->arguments)) {
    EvaluateFixedConstants(argument);
  }
}

plan::Plan PlanBuilder::Build() {
  plan::Plan message;
  for (const auto* condition : Items<RemoteExpression>(work_.conditions)) {
    Describe(*condition, *message.add_conditions());
  }
  const uint64_t limit = spec_.sort_keys != NIL ? RowsWanted().value_or(0) : 0;
  if (spec_.operation == Operation::kAggregate) {
    DescribeAggregate(*message.mutable_aggregate());
  } else if (limit > 0 && limit <= kMaxTopN) {
    DescribeTopN(limit, *message.mutable_top_n());
  } else {
    message.mutable_send_rows();
  }
  if (uses_session_zone_) *message.add_time_zones() = SessionTimeZone();
  *message.mutable_mapping() = decoder_.mapping();
  return message;
}

std::optional<uint64_t> PlanBuilder::RowsWanted() {
  if (spec_.limit == NIL) return std::nullopt;
  uint64_t rows = 0;
  for (Expr* term : Items<Expr>(spec_.limit)) {
    const std::optional<NullableDatum> value = constants_.Evaluate(term);
    if (!value || value->isnull || DatumGetInt64(value->value) < 0) return std::nullopt;
    rows += DatumGetInt64(value->value);
  }
  return rows;
}

void PlanBuilder::Describe(const RemoteExpression& expression, plan::Expression& message) {
  DescribeType(expression.type, *message.mutable_type());
  if (expression.form == Form::kColumn) {
    message.set_column(decoder_.Use(expression.column));
  } else if (expression.form == Form::kCall) {
    plan::Call& call = *message.mutable_call();
    call.set_function(expression.function);
    uses_session_zone_ |= expression.uses_session_zone;
    for (const auto* argument : Items<RemoteExpression>(expression.arguments)) {
      Describe(*argument, *call.add_arguments());
    }
  } else if (!DescribeConstant(expression, *message.mutable_constant())) {
    message.set_unknown(true);
  }
}

bool PlanBuilder::DescribeConstant(const RemoteExpression& expression, plan::Vector& values) {
  const std::optional<NullableDatum> datum = constants_.Evaluate(expression.constant);
  if (!datum) return false;
  // A NULL array matches as a list of one NULL does.
  if (expression.form == Form::kConstant || datum->isnull) {
    return Append(values, expression.type.kind, *datum);
  }
  const Elements elements = CallPostgres([&]() noexcept { return ElementsOf(datum->value); });
  for (int i = 0; i < elements.count; ++i) {
    if (!Append(values, expression.type.kind, {elements.values[i], elements.nulls[i]}))
      return false;
  }
  return true;
}

void PlanBuilder::DescribeAggregate(plan::Aggregate& message) {
  for (const auto* key : Items<RemoteExpression>(work_.group_keys)) {
    Describe(*key, *message.add_keys());
  }
  for (const auto* aggregate : Items<RemoteAggregate>(work_.accumulators)) {
    plan::Accumulator& accumulator = *message.add_accumulators();
    accumulator.set_kind(aggregate->kind);
    if (aggregate->argument) Describe(*aggregate->argument, *accumulator.mutable_argument());
    if (aggregate->filter) Describe(*aggregate->filter, *accumulator.mutable_filter());
  }
}

void PlanBuilder::DescribeTopN(uint32_t limit, plan::TopN& message) {
  message.set_limit(limit);
  for (int i = 0; i < list_length(work_.sort_keys); ++i) {
    plan::SortKey& key = *message.add_keys();
    Describe(*Nth<RemoteExpression>(work_.sort_keys, i), *key.mutable_expression());
    key.set_descending(list_nth_int(spec_.descending, i) != 0);
    key.set_nulls_first(list_nth_int(spec_.nulls_first, i) != 0);
  }
}

}  // namespace hbase_fdw
