#include "executor/plan_builder.h"

#include <algorithm>
#include <utility>

#include "core/vector.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/server_encoding.h"
#include "pg/settings.h"
#include "pg/time_zone.h"
#include "pg/versions.h"
#include "planner/boolean_conditions.h"

extern "C" {
#include <utils/array.h>
}

namespace hbase_fdw {
namespace {

using Form = RemoteExpression::Form;

// Past this, keeping the best rows costs a region more than sending them all.
constexpr uint64_t kMaxTopN = 100'000;
// Of an ANY or ALL that is spelt out. Regions refuse a plan of many more parts.
constexpr size_t kMaxRepeatedParts = 3'000;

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
  if (value && kind == plan::Type::INTERVAL && IsInfinite(DatumGetIntervalP(datum.value)))
    return false;
  const Decimal* decimal = value ? std::get_if<Decimal>(&*value) : nullptr;
  if (decimal && (decimal->weight > kMaxDigits || decimal->scale > 4 * kMaxDigits)) return false;
  AppendValue(values, kind, value);
  return true;
}

// Text outside ASCII has another order and another length in bytes there.
bool MeansOtherwiseInUtf8(const plan::Expression& argument, plan::Function function) {
  if (IsDatabaseUtf8() || !IsText(argument.type().kind())) return false;
  return function != plan::EQUAL && function != plan::NOT_EQUAL && function != plan::IN &&
         std::ranges::any_of(argument.constant().strings().data(),
                             [](char byte) { return IS_HIGHBIT_SET(byte) != 0; });
}

size_t CountParts(const plan::Call& call) {
  size_t parts = 1;
  for (const plan::Expression& argument : call.arguments()) parts += CountParts(argument.call());
  return parts;
}

// Turns an AND or OR of one test against a list into one of a test for each element.
void RepeatForElements(plan::Call& connective) {
  plan::Call& test = *connective.mutable_arguments(0)->mutable_call();
  plan::Expression& list = *test.mutable_arguments(1);
  const size_t count = list.constant().nulls().size();
  if (list.has_unknown() || count * CountParts(test) > kMaxRepeatedParts) {
    list.set_unknown(true);
  } else if (count == 0) {
    // The answer is known, but the value may yet raise an error.
    test.set_function(plan::IN);
    list.mutable_type()->set_kind(test.arguments(0).type().kind());
    if (connective.function() == plan::AND) connective.set_function(plan::NOT);
  } else {
    const Kind kind = list.type().kind();
    const plan::Vector all = std::exchange(*list.mutable_constant(), {});
    const VectorReader elements(all, kind, count);
    for (size_t i = count - 1; i > 0; --i) *connective.add_arguments() = connective.arguments(0);
    for (int i = 0; i < connective.arguments_size(); ++i) {
      plan::Call& copy = *connective.mutable_arguments(i)->mutable_call();
      AppendValue(*copy.mutable_arguments(1)->mutable_constant(), kind, elements[i]);
    }
  }
}

bool ReadsCells(const RemoteExpression& expression, const TableMapping& table) noexcept {
  if (expression.form == Form::kColumn) return table.Column(expression.column).NamesCells();
  for (const auto* argument : Items<RemoteExpression>(expression.arguments)) {
    if (ReadsCells(*argument, table)) return true;
  }
  return false;
}

plan::Expression BitSetCall(plan::Function function, const plan::Expression& value) {
  plan::Expression expression;
  expression.mutable_type()->set_kind(plan::Type::INT8);
  expression.mutable_call()->set_function(function);
  *expression.mutable_call()->add_arguments() = value;
  return expression;
}

}  // namespace

RemoteWork RemoteWork::Of(const ScanSpec& spec, const TableMapping& table) noexcept {
  Translator translator(table.relation_id, kSpecRangeIndex, /*has_policies=*/false);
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
                  NIL,
                  NIL};
  for (auto* condition : Items<RemoteExpression>(work.conditions)) {
    RestoreBooleanEqualities(*condition);
  }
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
  const int keys = list_length(work.group_keys);
  for (int key = keys - list_length(spec.distinct_counts); key < keys; ++key) {
    const auto* value = Nth<RemoteExpression>(work.group_keys, key);
    // Regions seek from one value of a key part to the next, unless they have states to keep.
    if (IsInteger(value->type.kind) && ReadsCells(*value, table)) {
      work.bit_set_keys = lappend_int(work.bit_set_keys, key);
    }
  }
  return work;
}

PlanBuilder::PlanBuilder(const ScanSpec& spec, const RemoteWork& work, RowDecoder& decoder,
                         ExprContext* context)
    : spec_(spec), work_(work), decoder_(decoder), constants_(context), as_of_(settings::as_of) {
  if (decoder.names() != nullptr) verdicts_.emplace(*decoder.names(), constants_);
  for (const List* expressions : {work.conditions, work.group_keys, work.sort_keys}) {
    for (const auto* expression : Items<RemoteExpression>(expressions)) {
      EvaluateFixedConstants(expression);
    }
  }
  for (const auto* accumulator : Items<RemoteAggregate>(work.accumulators)) {
    EvaluateFixedConstants(accumulator->argument);
    EvaluateFixedConstants(accumulator->second_argument);
    EvaluateFixedConstants(accumulator->filter);
  }
}

void PlanBuilder::EvaluateFixedConstants(const RemoteExpression* expression) {
  if (expression == nullptr) return;
  if (expression->constant != nullptr) constants_.EvaluateIfFixed(expression->constant);
  if (const NameTest* test = expression->name_test) {
    for (Expr* constant : Items<Expr>(test->constants)) constants_.EvaluateIfFixed(constant);
    EvaluateFixedConstants(test->as_text);
  }
  for (const auto* argument : Items<RemoteExpression>(expression->arguments)) {
    EvaluateFixedConstants(argument);
  }
}

plan::Plan PlanBuilder::Build() {
  plan::Plan message;
  zones_.clear();
  for (const auto* condition : Items<RemoteExpression>(work_.conditions)) {
    Describe(*condition, *message.add_conditions(), true);
  }
  const uint64_t limit = spec_.sort_keys != NIL ? RowsWanted().value_or(0) : 0;
  if (spec_.operation == Operation::kAggregate) {
    DescribeAggregate(*message.mutable_aggregate());
  } else if (limit > 0 && limit <= kMaxTopN) {
    DescribeTopN(limit, *message.mutable_top_n());
  } else {
    message.mutable_send_rows();
  }
  for (const plan::TimeZone* zone : zones_) *message.add_time_zones() = *zone;
  *message.mutable_mapping() = decoder_.mapping();
  if (as_of_) message.mutable_mapping()->set_as_of(*as_of_);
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

void PlanBuilder::Describe(const RemoteExpression& expression, plan::Expression& message,
                           bool is_filter) {
  const bool is_uid = expression.is_name && expression.type.kind == plan::Type::TEXT;
  DescribeType(is_uid ? ValueType{plan::Type::INT8} : expression.type, *message.mutable_type());
  if (expression.form == Form::kColumn && expression.column == InvalidAttrNumber) {
    message.set_column(0);  // of NameTest::as_text
  } else if (expression.form == Form::kColumn) {
    const std::optional<size_t> position =
        expression.map_key == nullptr ? decoder_.Use(expression.column)
                                      : decoder_.UseEntry(expression.column, expression.map_key);
    if (position) {
      message.set_column(*position);
    } else {
      AppendValue(*message.mutable_constant(), message.type().kind(), std::nullopt);
    }
  } else if (expression.form == Form::kCall) {
    DescribeCall(expression, *message.mutable_call(), is_filter);
  } else if (!DescribeConstant(expression, *message.mutable_constant())) {
    message.set_unknown(true);
  }
}

void PlanBuilder::DescribeCall(const RemoteExpression& expression, plan::Call& call,
                               bool is_filter) {
  call.set_function(expression.function);
  const bool is_connective = expression.function == plan::AND || expression.function == plan::OR;
  for (const auto* argument : Items<RemoteExpression>(expression.arguments)) {
    plan::Expression& described = *call.add_arguments();
    Describe(*argument, described, is_filter && is_connective);
    if (MeansOtherwiseInUtf8(described, expression.function)) described.set_unknown(true);
  }
  if (expression.zone != RemoteExpression::Zone::kNone) DescribeZone(expression, call);
  if (expression.repeats_for_elements) RepeatForElements(call);
  if (expression.name_test != nullptr) DescribeNameTest(*expression.name_test, call, is_filter);
}

void PlanBuilder::DescribeNameTest(const NameTest& test, plan::Call& call, bool is_filter) {
  std::optional<plan::Expression> as_text;
  if (is_filter && test.as_text != nullptr) Describe(*test.as_text, as_text.emplace());
  if (verdicts_) *call.mutable_verdicts() = verdicts_->Of(test, as_text);
}

void PlanBuilder::DescribeZone(const RemoteExpression& expression, plan::Call& call) {
  const plan::TimeZone* zone = nullptr;
  plan::Expression& name = *call.mutable_arguments()->rbegin();
  if (expression.zone == RemoteExpression::Zone::kLastArgument && name.has_constant()) {
    if (const auto value = VectorReader(name.constant(), name.type().kind(), 1)[0]) {
      zone = FindTimeZone(*value);
      if (zone == nullptr) name.set_unknown(true);
    }
  }
  // A call whose zone is NULL or unknown looks up no offset, so any table will do.
  if (zone == nullptr) zone = &SessionTimeZone();
  const auto found = std::ranges::find(zones_, zone);
  call.set_time_zone(found - zones_.begin());
  if (found == zones_.end()) zones_.push_back(zone);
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
    if (aggregate->second_argument) {
      Describe(*aggregate->second_argument, *accumulator.mutable_second_argument());
    }
    if (aggregate->filter) Describe(*aggregate->filter, *accumulator.mutable_filter(), true);
  }
  for (int i = 0; i < list_length(work_.bit_set_keys); ++i) {
    plan::Expression& key = *message.mutable_keys(list_nth_int(work_.bit_set_keys, i));
    plan::Accumulator& bits = *message.add_accumulators();
    bits.set_kind(plan::Accumulator::BIT_OR);
    *bits.mutable_argument() = BitSetCall(plan::BIT_SET_BIT, key);
    key = BitSetCall(plan::BIT_SET_WORD, key);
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
