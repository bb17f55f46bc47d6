#include "planner/scan_spec.h"

#include <tuple>
#include <type_traits>

#include "planner/key_columns.h"

namespace hbase_fdw {
namespace {

// Calls `visit` on each member, in one order for writing and for reading.
template <class Spec, class F>
void ForEachMember(Spec& spec, F visit) {
  std::apply(
      [&](auto&... members) { (visit(members), ...); },
      std::tie(spec.operation, spec.pushdown, spec.conceals_data, spec.view_owner, spec.conditions,
               spec.key_conditions, spec.seek_conditions, spec.index, spec.index_columns,
               spec.index_conditions, spec.is_remote, spec.batch_parameter, spec.batch_size,
               spec.outputs, spec.group_keys, spec.aggregates, spec.positions,
               spec.group_flag_position, spec.repeats_groups, spec.finishes_groups,
               spec.distinct_counts, spec.ranked_aggregate, spec.rank_measure, spec.key_order,
               spec.stream_column, spec.stream_count, spec.nulls_pass, spec.sort_keys,
               spec.descending, spec.nulls_first, spec.limit, spec.kept_local, spec.top_n_refusal));
}

}  // namespace

void ScanSpec::UseIndex(const UsableIndex& usable) noexcept {
  index =
      list_make2(makeString(pstrdup(usable.name)), makeString(psprintf(UINT64_FORMAT, usable.id)));
  for (const KeyColumn* column : Items<KeyColumn>(usable.columns)) {
    index_columns = lappend_int(index_columns, column->number);
  }
}

List* ScanSpec::FinalKeys() const noexcept {
  return list_truncate(list_copy(group_keys),
                       list_length(group_keys) - list_length(distinct_counts));
}

List* ScanSpec::FinalAggregates() const noexcept {
  return list_concat_copy(distinct_counts, aggregates);
}

List* ScanSpec::ToList() const noexcept {
  List* list = NIL;
  ForEachMember(*this, [&]<class T>(const T& member) {
    if constexpr (std::is_pointer_v<T>) {
      list = lappend(list, member);
    } else {
      list = lappend(list, makeInteger(static_cast<int>(member)));
    }
  });
  return list;
}

ScanSpec ScanSpec::FromList(const List* list) noexcept {
  ScanSpec spec;
  int index = 0;
  ForEachMember(spec, [&]<class T>(T& member) {
    if constexpr (std::is_pointer_v<T>) {
      member = Nth<List>(list, index++);
    } else {
      member = static_cast<T>(Nth<Integer>(list, index++)->ival);
    }
  });
  return spec;
}

}  // namespace hbase_fdw
