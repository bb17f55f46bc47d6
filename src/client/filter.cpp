#include "client/filter.h"

#include <utility>

#include "hbase.pb.h"

namespace hbase_fdw::filters {
namespace {

using wire::Comparison;

constexpr std::string_view kPackage = "org.apache.hadoop.hbase.filter.";

Filter Make(std::string_view name, const google::protobuf::MessageLite& message) {
  return {std::string(kPackage).append(name), message.SerializeAsString()};
}

Filter List(wire::FilterList::Operator connective, std::vector<Filter> members) {
  if (members.size() == 1) return std::move(members.front());
  wire::FilterList list;
  list.set_connective(connective);
  for (Filter& member : members) Describe(std::move(member), *list.add_members());
  return Make("FilterList", list);
}

Filter PatternComparator(std::string_view pattern) {
  wire::RegexStringComparator comparator;
  comparator.set_pattern(std::string(pattern));
  comparator.set_flags(0);
  comparator.set_charset("ISO-8859-1");
  return Make("RegexStringComparator", comparator);
}

Filter Compare(std::string_view name, Comparison::Operator comparison, Filter comparator) {
  wire::CompareFilter filter;
  filter.mutable_comparison()->set_comparison(comparison);
  Describe(std::move(comparator), *filter.mutable_comparison()->mutable_comparator());
  return Make(name, filter);
}

Filter TestCell(std::string_view family, std::string_view qualifier,
                Comparison::Operator comparison, Filter comparator, bool passes_if_missing) {
  wire::SingleColumnValueFilter filter;
  filter.set_family(std::string(family));
  filter.set_qualifier(std::string(qualifier));
  filter.set_comparison(comparison);
  Describe(std::move(comparator), *filter.mutable_comparator());
  filter.set_filter_if_missing(!passes_if_missing);
  filter.set_latest_version_only(true);
  return Make("SingleColumnValueFilter", filter);
}

Filter CompareQualifier(Comparison::Operator comparison, std::string_view bytes) {
  return Compare("QualifierFilter", comparison, BytesComparator(bytes));
}

}  // namespace

void Describe(Filter filter, wire::Pair& pair) {
  pair.set_name(std::move(filter.class_name));
  pair.set_value(std::move(filter.message));
}

Filter BytesComparator(std::string_view bytes) {
  wire::BinaryComparator comparator;
  comparator.mutable_operand()->set_value(std::string(bytes));
  return Make("BinaryComparator", comparator);
}

Filter AllOf(std::vector<Filter> members) {
  return List(wire::FilterList::MUST_PASS_ALL, std::move(members));
}

Filter AnyOf(std::vector<Filter> members) {
  return List(wire::FilterList::MUST_PASS_ONE, std::move(members));
}

Filter RowsIn(std::span<const KeyRange> ranges) {
  wire::MultiRowRangeFilter filter;
  for (size_t i = 0; i < ranges.size(); ++i) {
    KeyRange range = ranges[i];
    // HBase's own merging of ranges that touch confuses inclusive and exclusive ends.
    while (i + 1 < ranges.size() && ranges[i + 1].start == range.stop)
      range.stop = ranges[++i].stop;
    const KeyBound high = HighBound(range);
    wire::Span& span = *filter.add_ranges();
    span.set_low(range.start);
    span.set_includes_low(true);
    span.set_high(std::string(high.row));
    span.set_includes_high(high.inclusive);
  }
  return Make("MultiRowRangeFilter", filter);
}

Filter RandomRows(float chance) {
  wire::RandomRowFilter filter;
  filter.set_chance(chance);
  return Make("RandomRowFilter", filter);
}

Filter KeyUnlike(std::string_view pattern) {
  return Compare("RowFilter", Comparison::NOT_EQUAL, PatternComparator(pattern));
}

Filter CellUnlike(std::string_view family, std::string_view qualifier, std::string_view pattern,
                  bool passes_if_missing) {
  return TestCell(family, qualifier, Comparison::NOT_EQUAL, PatternComparator(pattern),
                  passes_if_missing);
}

Filter CellIs(std::string_view family, std::string_view qualifier,
              std::optional<std::string_view> value) {
  // No value is less than the empty one.
  return TestCell(family, qualifier, value ? Comparison::EQUAL : Comparison::LESS,
                  BytesComparator(value.value_or("")), !value);
}

Filter Family(std::string_view family, bool is_equal) {
  return Compare("FamilyFilter", is_equal ? Comparison::EQUAL : Comparison::NOT_EQUAL,
                 BytesComparator(family));
}

Filter FamiliesAfter(std::string_view family) {
  return Compare("FamilyFilter", Comparison::GREATER, BytesComparator(family));
}

Filter NotEmpty() { return Compare("ValueFilter", Comparison::NOT_EQUAL, BytesComparator("")); }

Filter Qualifiers(const KeyRange& range, bool inside) {
  if (range.IsSingleKey()) {
    return CompareQualifier(inside ? Comparison::EQUAL : Comparison::NOT_EQUAL, range.start);
  }
  std::vector<Filter> bounds;
  bounds.push_back(
      CompareQualifier(inside ? Comparison::GREATER_OR_EQUAL : Comparison::LESS, range.start));
  if (!range.stop.empty()) {
    bounds.push_back(
        CompareQualifier(inside ? Comparison::LESS : Comparison::GREATER_OR_EQUAL, range.stop));
  }
  return inside ? AllOf(std::move(bounds)) : AnyOf(std::move(bounds));
}

Filter SeekQualifiers(const KeyRange& range) {
  wire::Span span;
  if (!range.start.empty()) span.set_low(range.start);
  span.set_includes_low(true);
  if (!range.stop.empty()) span.set_high(range.stop);
  return Make("ColumnRangeFilter", span);
}

Filter FirstCellOfRow() { return Make("FirstKeyOnlyFilter", wire::Empty()); }

Filter WithoutValues() {
  wire::KeyOnlyFilter filter;
  filter.set_length_as_value(false);
  return Make("KeyOnlyFilter", filter);
}

}  // namespace hbase_fdw::filters
