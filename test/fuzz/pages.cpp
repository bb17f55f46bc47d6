// Fuzzes the readers of a coprocessor's page.
//
// Random bytes are hardly ever a page, so the input describes a valid one and then some damage.
#include <vector>

#include "client/bytes.h"
#include "client/endpoint.h"
#include "core/cell_map.h"
#include "core/opentsdb/point_pages.h"
#include "core/page_rows.h"
#include "fuzzing.h"
#include "merged_groups.h"

namespace hbase_fdw::fuzz {
namespace {

using plan::Type;

constexpr size_t kMaxValues = 200;
constexpr size_t kCellsPerRow = 2;

plan::Page Received(Choices& choices, plan::Page page) {
  page.set_status(plan::Page::OK);
  if (choices.Rarely()) {
    page.set_status(choices.Between(plan::Page::STATUS_UNSPECIFIED, plan::Page::FAILED));
    page.set_message(choices.Bytes(20).append(choices.Often() ? kTooLargeForSeries : ""));
  }
  std::string bytes = page.SerializeAsString();
  while (choices.Seldom() && !bytes.empty()) {
    const auto at = choices.Between<size_t>(0, bytes.size() - 1);
    bytes.replace(at, choices.Between(0, 2), choices.Bytes(6));
  }
  return ParsePage(bytes, {"t", "region", {}, {}});
}

// Makes the parts of a column disagree, which damage to its bytes seldom does without breaking it.
void Skew(Choices& choices, plan::Strings& strings) {
  if (strings.lengths().empty() || !choices.Seldom()) return;
  if (choices.Seldom()) return strings.mutable_lengths()->RemoveLast();
  strings.set_lengths(choices.Between(0, strings.lengths_size() - 1),
                      static_cast<int32_t>(static_cast<uint64_t>(choices.Number()) - 1));
}

void Skew(Choices& choices, plan::Vector& vector) {
  const auto shorten = [&](auto& values) {
    if (!values.empty() && choices.Rarely()) values.RemoveLast();
  };
  Skew(choices, *vector.mutable_strings());
  shorten(*vector.mutable_integers());
  shorten(*vector.mutable_floats());
  shorten(*vector.mutable_scales());
  shorten(*vector.mutable_months());
  shorten(*vector.mutable_days());
  if (!vector.nulls().empty() && choices.Rarely()) vector.mutable_nulls()->pop_back();
}

void ChooseVector(Choices& choices, Kind kind, size_t count, plan::Vector& vector) {
  const bool has_nulls = choices.Often();
  const bool has_strings = IsString(kind) || (kind == Type::NUMERIC && choices.Often());
  for (size_t i = 0; i < count; ++i) {
    if (has_nulls) vector.mutable_nulls()->push_back(choices.Seldom() ? 1 : 0);
    if (has_strings)
      AppendString(*vector.mutable_strings(), choices.Bytes(choices.Seldom() ? 40 : 1));
    if (IsFloat(kind)) {
      vector.add_floats(choices.ConsumeFloatingPoint<double>());
    } else if (!IsString(kind)) {
      vector.add_integers(choices.Number());
    }
    if (kind == Type::NUMERIC) vector.add_scales(static_cast<uint32_t>(choices.Number()));
    if (kind == Type::INTERVAL) {
      vector.add_months(static_cast<int32_t>(choices.Number()));
      vector.add_days(static_cast<int32_t>(choices.Number()));
    }
  }
  Skew(choices, vector);
}

// One vector for each of the kinds.
plan::Page PageOfGroups(Choices& choices, std::span<const Kind> kinds) {
  plan::Page page;
  plan::Groups& groups = *page.mutable_groups();
  groups.set_count(choices.Between<size_t>(0, choices.Seldom() ? kMaxValues : 8));
  for (const Kind kind : kinds) ChooseVector(choices, kind, groups.count(), *groups.add_keys());
  return Received(choices, std::move(page));
}

std::vector<VectorReader> ReadersOf(const plan::Groups& groups, std::span<const Kind> kinds) {
  if (std::cmp_not_equal(groups.keys_size(), kinds.size())) RefuseMalformedPage("other keys");
  std::vector<VectorReader> readers;
  readers.reserve(kinds.size());
  for (int i = 0; i < groups.keys_size(); ++i) {
    readers.emplace_back(groups.keys(i), kinds[i], groups.count());
  }
  return readers;
}

void ReadValues(Choices& choices) {
  const Kind kind = choices.Between(Type::BOOLEAN, Type::ENUM);
  const plan::Page page = PageOfGroups(choices, {&kind, 1});
  const VectorReader values = ReadersOf(page.groups(), {&kind, 1}).front();
  for (size_t i = 0; i < page.groups().count(); ++i) {
    const std::optional<Value> value = values[i];
    if (value && IsString(kind)) Touch(std::get<std::string_view>(*value));
    if (!value || kind != Type::NUMERIC) continue;
    const auto& decimal = std::get<Decimal>(*value);
    Expect(decimal.scale >= 0 && std::in_range<int16_t>(decimal.scale) &&
               std::in_range<int16_t>(decimal.weight),
           "a numeric fits PostgreSQL's format");
    plan::Vector again;
    AppendValue(again, kind, value);
    Expect(VectorReader(again, kind, 1)[0] == value, "a numeric is read as it was written");
  }
}

void ReadGroups(Choices& choices) {
  const auto keys = choices.Between<size_t>(0, 3);
  std::vector<Kind> kinds;
  while (kinds.size() <= keys) kinds.push_back(choices.Often() ? Type::TEXT : Type::INT8);
  const bool has_bits = kinds.back() == Type::INT8 && choices.Often();
  if (has_bits) kinds.push_back(Type::INT8);
  const plan::Page page = PageOfGroups(choices, kinds);
  const std::vector<VectorReader> readers = ReadersOf(page.groups(), kinds);
  MergeGroups(choices, std::span(readers).first(keys), readers[keys],
              has_bits ? &readers.back() : nullptr, page.groups().count());
}

void TouchRows(const PageRows& rows, size_t cells_per_row) {
  for (size_t row = 0; row < rows.size(); ++row) {
    Touch(rows.Key(row));
    for (size_t cell = 0; cell < cells_per_row; ++cell) Touch(rows.Cell(row, cell).value_or(""));
  }
}

void ReadRows(Choices& choices) {
  plan::Page sent;
  plan::Rows& message = *sent.mutable_rows();
  for (size_t i = 0; i < kCellsPerRow; ++i) message.add_cells();
  while (choices.Often()) {
    message.mutable_handed_back()->push_back(choices.Often() ? 1 : 0);
    AppendString(*message.mutable_keys(), choices.Bytes(4));
    std::string map;
    while (choices.Often()) AppendToCellMap(map, choices.Bytes(2), choices.Bytes(4));
    AppendString(*message.mutable_cells(0), map);
    AppendString(*message.mutable_cells(1),
                 choices.Often() ? std::optional<std::string_view>("value") : std::nullopt);
  }
  Skew(choices, *message.mutable_keys());
  for (plan::Strings& cell : *message.mutable_cells()) Skew(choices, cell);
  if (choices.Rarely()) message.mutable_cells()->RemoveLast();
  const plan::Page page = Received(choices, std::move(sent));
  const PageRows rows(page.rows(), kCellsPerRow);
  TouchRows(rows, kCellsPerRow);
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::string_view map = rows.Cell(row, 0).value_or("");
    std::string again;
    for (const auto& [name, value] : UnpackCellMap(map)) AppendToCellMap(again, name, value);
    Expect(again == map, "a map of cells has one spelling");
  }
}

plan::Plan ChooseSeriesPlan(Choices& choices) {
  plan::Plan plan;
  plan::Series& series = *plan.mutable_mapping()->mutable_series();
  series.set_salt_width(choices.Between<uint32_t>(0, kMaxUidBytes));
  series.set_metric_width(choices.Between<uint32_t>(1, kMaxUidBytes));
  series.set_tagk_width(choices.Between<uint32_t>(1, kMaxUidBytes));
  series.set_tagv_width(choices.Between<uint32_t>(1, kMaxUidBytes));
  series.set_duplicates(choices.Between(plan::Series::REFUSE, plan::Series::SMALLEST));
  series.set_annotations(choices.Seldom());
  series.add_tags()->set_uid(choices.Number());
  for (int part = plan::CellAddress::METRIC; part <= plan::CellAddress::FAULT; ++part) {
    plan.mutable_mapping()->add_cells()->set_part(static_cast<plan::CellAddress::Part>(part));
  }
  return plan;
}

void ReadSeries(Choices& choices) {
  const plan::Plan plan = ChooseSeriesPlan(choices);
  plan::Page sent;
  while (choices.Often()) {
    plan::SeriesRow& row = *sent.add_series_rows();
    row.set_key(choices.Bytes(40));
    row.set_first_offset(static_cast<uint32_t>(choices.Number()));
    while (choices.Often()) {
      const std::string qualifier = choices.Bytes(choices.Often() ? 12 : 3);
      const std::string value = choices.Bytes(choices.Often() ? 40 : 8);
      AppendStampedCell(*row.mutable_cells(), {"", "", qualifier, value, choices.Number()});
    }
  }
  plan::Page page = Received(choices, std::move(sent));
  PointPages pages(plan);
  pages.Take(page);
  const size_t cells = plan.mapping().cells_size();
  while (const std::optional<plan::Page> points = pages.Next()) {
    Expect(Succeeds([&] { TouchRows(PageRows(points->rows(), cells), cells); }),
           "a page of points is well formed");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Choices choices(data, size);
  Succeeds(
      [&] { choices.PickValueInArray({ReadValues, ReadGroups, ReadRows, ReadSeries})(choices); });
  return 0;
}

}  // namespace hbase_fdw::fuzz
