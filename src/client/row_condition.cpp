#include "client/row_condition.h"

#include <utility>
#include <vector>

namespace hbase_fdw {

const ExpectedCell* OnlyCellOf(const RowCondition& condition) {
  if (condition.cells.size() != 1) return nullptr;
  const ExpectedCell& only = condition.cells.front();
  return (only.value ? !only.value->empty() : condition.families.empty()) ? &only : nullptr;
}

Filter FilterOf(const RowCondition& condition) {
  std::vector<Filter> tests;
  const ExpectedCell* present = nullptr;
  for (const ExpectedCell& cell : condition.cells) {
    tests.push_back(filters::CellIs(cell.family, cell.qualifier, cell.value));
    if (cell.value) present = &cell;
  }
  if (present != nullptr) {
    tests.push_back(filters::Qualifiers({present->qualifier, KeyAfter(present->qualifier)}, true));
    return filters::AllOf(std::move(tests));
  }
  std::vector<Filter> families;
  families.reserve(condition.families.size());
  for (const auto& family : condition.families) families.push_back(filters::Family(family, true));
  tests.push_back(filters::AnyOf(std::move(families)));
  tests.push_back(condition.cells.empty() ? filters::FirstCellOfRow() : filters::WithoutValues());
  return filters::AllOf(std::move(tests));
}

}  // namespace hbase_fdw
