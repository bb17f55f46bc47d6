#include "pg/series_mapping.h"

#include <fmt/format.h>

#include "client/names.h"
#include "core/opentsdb/uid_table.h"
#include "pg/column_mapping.h"
#include "pg/guard.h"
#include "pg/server_encoding.h"

extern "C" {
#include <utils/builtins.h>
}

namespace hbase_fdw {
namespace {

constexpr const char* kNamesCharset = "LATIN1";
constexpr int kDefaultUidWidth = 3;
constexpr int kDefaultBuckets = 20;
constexpr int kMillisecondDigits = 3;

[[noreturn]] void RefuseStray(std::string_view name, const char* hint) {
  RefuseDefinition(fmt::format(R"(option "{}" does not apply)", name), hint);
}

plan::Series::Duplicates DuplicatesOf(const Options& options) {
  using plan::Series;
  const auto kept = options.Keyword<Series::Duplicates>(
      "keep_duplicate",
      {{"newest", Series::NEWEST}, {"largest", Series::LARGEST}, {"smallest", Series::SMALLEST}});
  const std::optional<bool> fixes = options.Flag("fix_duplicates");
  if (kept && fixes == false) RefuseStray("keep_duplicate", "Drop it, or turn fix_duplicates on.");
  return kept.value_or(fixes == true ? Series::NEWEST : Series::REFUSE);
}

ColumnCodec BinaryCodec(Oid type_id) {
  return ResolveCodec(type_id, -1, Options(WithOption(NIL, "encoding", "binary")), Options(NIL),
                      {});
}

SeriesSource CheckedSource(const CatalogColumn& column, Content content) {
  const SeriesSource found = SeriesSourceOf(column.name, Options(column.options), content);
  // A coarser time would lie in another hour than its row's.
  const bool keeps_values =
      column.type_modifier < 0 ||
      (column.type_id == TIMESTAMPTZOID && column.type_modifier >= kMillisecondDigits);
  if (column.type_id != found.type_id || !keeps_values) {
    RefuseDefinition(fmt::format("source '{}' does not have this type", found.keyword),
                     fmt::format("Declare the column as {}.", CallPostgres([&]() noexcept {
                                   return format_type_be(found.type_id);
                                 })));
  }
  for (const DefElem* option : Items<DefElem>(column.options)) {
    const std::string_view name = option->defname;
    if (name == "source" || (name == "qualifier" && found.source == Source::kTag)) continue;
    RefuseStray(name,
                "Drop it. Under layout 'opentsdb' a column has a source, and a tag a qualifier.");
  }
  return found;
}

// What regions decode in the column's place.
ColumnCodec CodecInRegions(const SeriesSource& found) {
  switch (found.source) {
    case Source::kMetric:
    case Source::kTag:
      return BinaryCodec(INT8OID);
    case Source::kTags:
      return BinaryCodec(BYTEAOID);
    case Source::kTime:
    case Source::kPointValue:
    case Source::kIntValue:
      return BinaryCodec(found.type_id);
    default:
      return ResolveCodec(JSONBOID, -1, Options(NIL), Options(NIL), {});
  }
}

}  // namespace

SeriesLayout SeriesLayoutOf(const Options& options) {
  const auto width = [&](UidKind kind) {
    return options.Number(WidthOption(kind), 1, kMaxUidBytes).value_or(kDefaultUidWidth);
  };
  SeriesLayout layout;
  plan::Series& series = layout.series;
  series.set_metric_width(width(UidKind::kMetric));
  series.set_tagk_width(width(UidKind::kTagName));
  series.set_tagv_width(width(UidKind::kTagValue));
  series.set_salt_width(options.Number("salt_width", 0, kMaxUidBytes).value_or(0));
  series.set_duplicates(DuplicatesOf(options));
  layout.salt_buckets =
      options.Number("salt_buckets", 1, kMaxSaltBuckets).value_or(kDefaultBuckets);
  return layout;
}

std::string UidTableOf(const Options& options, const std::string& data_table) {
  const std::string name = options.Bytes("uid_table").value_or("tsdb-uid");
  const bool has_namespace = name.find(':') != std::string::npos;
  return NormalizeTableName(has_namespace ? name
                                          : data_table.substr(0, data_table.find(':') + 1) + name);
}

void RefuseOptionsOfOtherLayouts(const Options& options) {
  const auto refuse = [&](const auto& names, const char* hint) {
    for (const char* name : names) {
      if (options.Text(name)) RefuseStray(name, hint);
    }
  };
  if (LayoutOf(options) == Layout::kOpenTsdb) {
    refuse(std::array{"row_key", "row_key_order_optimizable", "marker_qualifier", "versions",
                      "on_duplicate", "cell_ttl", "encoding", "charset", "time_zone"},
           "Drop it. Under layout 'opentsdb' the table is read-only, and laid out by OpenTSDB.");
  } else {
    constexpr const char* kHint = "Drop it, or set the option layout to 'opentsdb'.";
    refuse(kSeriesOptions, kHint);
    refuse(std::array{"content"}, kHint);
  }
}

void MapSeries(TableMapping& table, const List* columns, const Options& options) {
  const Content content = ContentOf(options);
  table.series = std::make_shared<SeriesMapping>(
      SeriesLayoutOf(options), BinaryCodec(INT8OID),
      ResolveCodec(TEXTOID, -1, Options(WithOption(NIL, "charset", kNamesCharset)), Options(NIL),
                   {.canonical = true}));
  table.series->layout.series.set_annotations(content == Content::kAnnotations);
  table.is_read_only = true;
  table.families = {options.Family().value_or(kSeriesFamily)};
  for (const CatalogColumn* column : Items<CatalogColumn>(columns)) {
    Naming(*column, table, [&] {
      const SeriesSource found = CheckedSource(*column, content);
      ColumnMapping& mapping = table.columns.emplace_back();
      mapping.number = column->number;
      mapping.name = column->name;
      mapping.source = found.source;
      mapping.codec = CodecInRegions(found);
      if (found.source != Source::kTag) return;
      mapping.qualifier =
          Options(column->options).Bytes("qualifier").value_or(ToUtf8(column->name));
    });
  }
}

List* MapUidsAsCells(TableMapping& table, const List* columns) {
  table.is_read_only = true;
  table.first_key = kFirstName;
  for (CatalogColumn* column : Items<CatalogColumn>(columns)) {
    const Source source =
        Naming(*column, table, [&] { return CheckedSource(*column, Content::kUids).source; });
    column->options =
        source == Source::kWholeKey
            ? WithOption(WithOption(NIL, "source", "row_key"), "charset", kNamesCharset)
            : WithOption(NIL, "source", source == Source::kCell ? "value" : "qualifier");
  }
  return WithOption(WithOption(NIL, "layout", "cells"), "family", kUidFamily);
}

void NameUidTable(TableMapping& table, const Options& options) {
  (table.series ? table.series->layout.uid_table : table.hbase_name) =
      UidTableOf(options, table.hbase_name);
}

}  // namespace hbase_fdw
