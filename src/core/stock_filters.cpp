#include "core/stock_filters.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/opentsdb/points.h"
#include "core/range_set.h"
#include "core/row_test.h"
#include "core/wide_rows.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

// A region tries these one by one on every cell, so more would cost more than they save.
constexpr size_t kMaxCellTests = 32;

using WantedCells = std::map<std::string, RangeSet>;  // the qualifiers of each family

CellSelection WholeFamilies(const plan::Mapping& mapping) {
  CellSelection selection;
  for (const std::string& family : mapping.families()) selection.columns.try_emplace(family);
  selection.versions = std::max(mapping.cell_versions(), 1U);
  if (mapping.has_as_of()) selection.max_timestamp = mapping.as_of();
  return selection;
}

bool NeedsPart(const plan::Mapping& mapping, CellAddress::Part part) {
  return std::ranges::count(mapping.cells(), part, &CellAddress::part) > 0;
}

bool NeedsValues(const plan::Mapping& mapping) {
  return NeedsPart(mapping, CellAddress::VALUE) || NeedsPart(mapping, CellAddress::MAP);
}

// Nothing unless they are a list. HBase mishandles the empty qualifier in one.
std::optional<std::vector<std::string>> ListQualifiers(const RangeSet& ranges) {
  std::vector<std::string> qualifiers;
  for (const KeyRange& range : ranges) {
    if (!range.IsSingleKey() || range.start.empty()) return std::nullopt;
    qualifiers.push_back(range.start);
  }
  return qualifiers;
}

// Passes the cells inside the union of some sets, or those outside it, as the members do for each.
Filter Either(std::vector<Filter> members, bool inside) {
  return inside ? filters::AnyOf(std::move(members)) : filters::AllOf(std::move(members));
}

Filter QualifiersIn(const RangeSet& ranges, bool inside) {
  std::vector<Filter> members;
  for (const KeyRange& range : ranges) members.push_back(filters::Qualifiers(range, inside));
  return Either(std::move(members), inside);
}

// ---- The rows layout ----

WantedCells WantedBy(const plan::Mapping& mapping) {
  WantedCells wanted;
  for (const CellAddress& cell : mapping.cells()) {
    if (cell.part() == CellAddress::NEWEST_TIMESTAMP) continue;
    wanted[cell.family()].push_back(cell.part() == CellAddress::MAP ? StartingWith(cell.qualifier())
                                                                    : Only(cell.qualifier()));
  }
  for (auto& [family, ranges] : wanted) ranges = Union(std::move(ranges));
  return wanted;
}

// Just the cells that the plan names. It misses the rows that have none of them.
std::optional<CellSelection> NamedCells(const plan::Mapping& mapping) {
  if (mapping.cells().empty() || NeedsPart(mapping, CellAddress::NEWEST_TIMESTAMP)) {
    return std::nullopt;
  }
  CellSelection selection = WholeFamilies(mapping);
  selection.columns.clear();
  for (const auto& [family, ranges] : WantedBy(mapping)) {
    std::optional<std::vector<std::string>> qualifiers = ListQualifiers(ranges);
    if (!qualifiers) return std::nullopt;
    selection.columns[family] = std::move(*qualifiers);
  }
  return selection;
}

Filter CellsIn(const WantedCells& wanted, bool has_one_family, bool inside) {
  std::vector<Filter> members;
  for (const auto& [family, ranges] : wanted) {
    Filter qualifiers = QualifiersIn(ranges, inside);
    members.push_back(
        has_one_family ? std::move(qualifiers)
                       : Either({filters::Family(family, inside), std::move(qualifiers)}, !inside));
  }
  return Either(std::move(members), inside);
}

// Passes the cells that the plan names, and enough bare keys of others to show that a row exists.
std::optional<Filter> Projection(const plan::Mapping& mapping, FilterUse use) {
  const WantedCells wanted = WantedBy(mapping);
  const bool has_one_family = mapping.families_size() == 1;
  const bool wants_all =
      has_one_family && !wanted.empty() && wanted.begin()->second == Everything();
  if (wants_all || std::cmp_greater(mapping.cells_size(), kMaxCellTests)) return std::nullopt;

  std::vector<Filter> others;
  if (use == FilterUse::kAll && !NeedsPart(mapping, CellAddress::NEWEST_TIMESTAMP)) {
    others.push_back(filters::FirstCellOfRow());
  }
  // A cell loses its value if this branch passes it, whatever the other one says.
  if (!wanted.empty()) others.push_back(CellsIn(wanted, has_one_family, false));
  others.push_back(filters::WithoutValues());
  if (wanted.empty()) return filters::AllOf(std::move(others));
  return filters::AnyOf({CellsIn(wanted, has_one_family, true), filters::AllOf(std::move(others))});
}

Filter ToFilter(const RowTest& test) {
  if (test.form == RowTest::Form::kKey) return filters::KeyUnlike(test.rejects);
  if (test.form == RowTest::Form::kCell) {
    return filters::CellUnlike(test.cell->family(), test.cell->qualifier(), test.rejects,
                               test.passes_if_missing);
  }
  std::vector<Filter> members;
  std::ranges::transform(test.members, std::back_inserter(members), ToFilter);
  return test.form == RowTest::Form::kAllOf ? filters::AllOf(std::move(members))
                                            : filters::AnyOf(std::move(members));
}

// Look-ups test no values: a region would compile the patterns again for each key.
void NarrowRows(const plan::Plan& plan, FilterUse use, PlainSelections& selections) {
  const plan::Mapping& mapping = plan.mapping();
  selections.named_cells = NamedCells(mapping);
  selections.lookup.filter = Projection(mapping, use);
  // Under a filter that tests cells or samples rows, HBase sends each row whole, however large.
  const bool may_judge_rows = !SummarizesRows(mapping);
  const RowTest test = may_judge_rows && use == FilterUse::kAll ? RowTestFor(plan) : RowTest{};
  if (!test.PassesAll()) {
    selections.scan_drops_rows = true;
    if (!test.MayPassWithoutCells()) {
      const WantedCells wanted = WantedBy(mapping);
      std::erase_if(selections.scan.columns,
                    [&](const auto& column) { return !wanted.contains(column.first); });
    }
    selections.scan.filter = ToFilter(test);
  }
  if (may_judge_rows && use == FilterUse::kAll && plan.has_sample() &&
      plan.sample().probability() < 1) {
    selections.scan.AddFilter(filters::RandomRows(static_cast<float>(plan.sample().probability())));
    selections.scan_drops_rows = true;
    selections.local_probability = 1;
  }
  if (selections.lookup.filter) selections.scan.AddFilter(*selections.lookup.filter);
}

// ---- The cells layout ----

KeyRange FromPlan(const plan::KeyRange& range) {
  const plan::Bound& low = range.low();
  const plan::Bound& high = range.high();
  return {low.inclusive() || !range.has_low() ? low.row() : KeyAfter(low.row()),
          high.inclusive() ? KeyAfter(high.row()) : high.row()};
}

// The families come from conditions, and HBase refuses a scan that names one that the table lacks.
void NarrowFamilies(const plan::CellRanges& wanted, CellSelection& selection) {
  auto known = selection.columns;
  std::erase_if(known, [&](const auto& column) {
    return std::ranges::count(wanted.families(), column.first) == 0;
  });
  if (!known.empty()) {
    selection.columns = std::move(known);
  } else if (std::cmp_less_equal(wanted.families_size(), kMaxCellTests)) {
    std::vector<Filter> members;
    for (const std::string& name : wanted.families())
      members.push_back(filters::Family(name, true));
    selection.AddFilter(filters::AnyOf(std::move(members)));
  }
}

// No filter tests values here: one that rejected a version would uncover an older one.
void NarrowCells(const plan::Plan& plan, CellSelection& selection) {
  const plan::CellRanges& wanted = plan.cell_ranges();
  selection.min_timestamp = wanted.min_timestamp();
  if (!wanted.families().empty()) NarrowFamilies(wanted, selection);

  RangeSet ranges;
  for (const plan::KeyRange& range : wanted.qualifiers()) ranges.push_back(FromPlan(range));
  const std::optional<std::vector<std::string>> listed = ListQualifiers(ranges);
  if (listed && !selection.columns.empty()) {
    for (auto& [family, qualifiers] : selection.columns) qualifiers = *listed;
  } else if (!ranges.empty()) {
    selection.AddFilter(filters::SeekQualifiers({ranges.front().start, ranges.back().stop}));
    if (ranges.size() > 1 && ranges.size() <= kMaxCellTests) {
      selection.AddFilter(QualifiersIn(ranges, true));
    }
  }
  if (!NeedsValues(plan.mapping())) selection.AddFilter(filters::WithoutValues());
}

}  // namespace

PlainSelections SelectCells(const plan::Plan& plan, FilterUse use) {
  PlainSelections selections;
  selections.scan = selections.lookup = WholeFamilies(plan.mapping());
  if (plan.mapping().has_series()) {
    if (plan.mapping().series().annotations() && use != FilterUse::kNone) {
      selections.scan.filter = filters::SeekQualifiers(StartingWith(kAnnotationPrefix));
    }
    return selections;
  }
  if (plan.has_sample()) selections.local_probability = plan.sample().probability();
  if (use == FilterUse::kNone) return selections;
  if (plan.mapping().cell_versions() > 0) {
    NarrowCells(plan, selections.scan);
  } else {
    NarrowRows(plan, use, selections);
  }
  return selections;
}

}  // namespace hbase_fdw
