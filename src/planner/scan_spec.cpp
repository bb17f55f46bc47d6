#include "planner/scan_spec.h"

#include <array>

namespace hbase_fdw {
namespace {

constexpr std::array kLists = {
    &ScanSpec::conditions, &ScanSpec::key_conditions, &ScanSpec::is_remote,
    &ScanSpec::outputs,    &ScanSpec::group_keys,     &ScanSpec::aggregates,
    &ScanSpec::sort_keys,  &ScanSpec::descending,     &ScanSpec::nulls_first,
    &ScanSpec::limit,      &ScanSpec::kept_local,     &ScanSpec::top_n_refusal,
};

}  // namespace

List* ScanSpec::ToList() const noexcept {
  List* list = list_make1(list_make3_int(static_cast<int>(operation), pushdown, conceals_data));
  for (const auto member : kLists) list = lappend(list, this->*member);
  return list;
}

ScanSpec ScanSpec::FromList(const List* list) noexcept {
  const List* flags = Nth<List>(list, 0);
  ScanSpec spec{static_cast<Operation>(linitial_int(flags)), lsecond_int(flags) != 0,
                lthird_int(flags) != 0};
  int index = 0;
  for (const auto member : kLists) spec.*member = Nth<List>(list, ++index);
  return spec;
}

}  // namespace hbase_fdw
