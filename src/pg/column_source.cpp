#include "pg/column_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "client/error.h"

namespace hbase_fdw {
namespace {

struct KnownSource {
  const char* keyword;
  std::optional<Source> in_rows;
  Source in_cells;
  std::string_view implied_by;
};

constexpr auto kSources = std::to_array<KnownSource>({
    {"cell", Source::kCell, Source::kCell, ""},
    {"row_key", Source::kWholeKey, Source::kWholeKey, "row_key"},
    {"timestamp", Source::kTimestamp, Source::kTimestamp, "version"},
    {"family", Source::kMap, Source::kFamilyName, "family"},
    {"qualifier", std::nullopt, Source::kQualifier, "qualifier"},
    {"value", std::nullopt, Source::kCell, "value"},
});

struct KnownSeriesSource : SeriesSource {
  unsigned contents;
};

constexpr unsigned ContentBit(Content content) { return 1U << static_cast<unsigned>(content); }
constexpr unsigned kInSeries = ContentBit(Content::kPoints) | ContentBit(Content::kAnnotations);

constexpr auto kSeriesSources = std::to_array<KnownSeriesSource>({
    {{"metric", Source::kMetric, TEXTOID}, kInSeries},
    {{"tags", Source::kTags, JSONBOID}, kInSeries},
    {{"tag", Source::kTag, TEXTOID}, kInSeries},
    {{"time", Source::kTime, TIMESTAMPTZOID}, kInSeries},
    {{"value", Source::kPointValue, FLOAT8OID}, ContentBit(Content::kPoints)},
    {{"int_value", Source::kIntValue, INT8OID}, ContentBit(Content::kPoints)},
    {{"end_time", Source::kEndTime, TIMESTAMPTZOID}, ContentBit(Content::kAnnotations)},
    {{"description", Source::kDescription, TEXTOID}, ContentBit(Content::kAnnotations)},
    {{"notes", Source::kNotes, TEXTOID}, ContentBit(Content::kAnnotations)},
    {{"custom", Source::kCustom, JSONBOID}, ContentBit(Content::kAnnotations)},
    {{"kind", Source::kQualifier, TEXTOID}, ContentBit(Content::kUids)},
    {{"name", Source::kWholeKey, TEXTOID}, ContentBit(Content::kUids)},
    {{"uid", Source::kCell, BYTEAOID}, ContentBit(Content::kUids)},
});

// Of any layout, in lower case.
std::optional<std::string_view> SourceKeyword(const Options& column) {
  std::vector<const char*> keywords;
  keywords.reserve(kSources.size() + kSeriesSources.size());
  for (const KnownSource& known : kSources) keywords.push_back(known.keyword);
  for (const KnownSeriesSource& known : kSeriesSources) {
    if (known.source != Source::kPointValue) keywords.push_back(known.keyword);
  }
  const std::optional<size_t> chosen = column.Choice("source", keywords);
  return chosen ? std::optional(keywords[*chosen]) : std::nullopt;
}

const KnownSource* FindSource(const Options& column) {
  const std::optional<std::string_view> keyword = SourceKeyword(column);
  if (!keyword) return nullptr;
  const auto* known = std::ranges::find(kSources, *keyword, &KnownSource::keyword);
  if (known == kSources.end()) {
    RefuseOption("source", *keyword, "It needs the table option layout 'opentsdb'.");
  }
  return known;
}

}  // namespace

Layout LayoutOf(const Options& table) {
  return table
      .Keyword<Layout>(
          "layout",
          {{"rows", Layout::kRows}, {"cells", Layout::kCells}, {"opentsdb", Layout::kOpenTsdb}})
      .value_or(Layout::kRows);
}

Content ContentOf(const Options& table) {
  return table
      .Keyword<Content>("content", {{"points", Content::kPoints},
                                    {"annotations", Content::kAnnotations},
                                    {"uids", Content::kUids}})
      .value_or(Content::kPoints);
}

SeriesSource SeriesSourceOf(std::string_view column_name, const Options& column, Content content) {
  const std::string_view keyword = SourceKeyword(column).value_or(column_name);
  std::vector<const char*> valid;
  for (const KnownSeriesSource& known : kSeriesSources) {
    if ((known.contents & ContentBit(content)) == 0) continue;
    if (keyword == known.keyword) return {known.keyword, known.source, known.type_id};
    valid.push_back(known.keyword);
  }
  RefuseDefinition("layout 'opentsdb' has no place for it",
                   fmt::format(R"(Set its "source" to one of: {}.)", fmt::join(valid, ", ")));
}

std::optional<Source> DeclaredSource(const Options& column, bool cells_layout) {
  const KnownSource* known = FindSource(column);
  if (known == nullptr) return std::nullopt;
  if (cells_layout) return known->in_cells;
  if (!known->in_rows) {
    RefuseOption("source", known->keyword, "It needs the table option layout 'cells'.");
  }
  const bool names_no_cell = known->in_rows == Source::kTimestamp && !column.Text("qualifier");
  return names_no_cell ? Source::kNewestTimestamp : known->in_rows;
}

const char* SourceImpliedBy(std::string_view column_name) {
  const auto* known = std::ranges::find(kSources, column_name, &KnownSource::implied_by);
  return known == kSources.end() ? nullptr : known->keyword;
}

Source SourceOfCellsColumn(std::string_view keyword) {
  return std::ranges::find(kSources, keyword, &KnownSource::keyword)->in_cells;
}

void CheckSourceOption(const Options& column, std::string_view /*name*/) { SourceKeyword(column); }

}  // namespace hbase_fdw
