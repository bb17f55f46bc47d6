// From the options of a table with layout 'opentsdb' to its mapping.
#pragma once

#include <array>
#include <string>

#include "core/opentsdb/series_key.h"
#include "pg/column_codec.h"
#include "pg/options.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

inline constexpr const char* kSeriesFamily = "t";

// The options that say how OpenTSDB was set up. The import takes them too.
inline constexpr std::array kSeriesOptions = {"uid_table",      "metric_width",  "tagk_width",
                                              "tagv_width",     "salt_width",    "salt_buckets",
                                              "fix_duplicates", "keep_duplicate"};

struct SeriesMapping {
  SeriesLayout layout;
  ColumnCodec uid_codec;
  ColumnCodec name_codec;  // as a row key of the uid table
};

// All but the uid table, whose default depends on the data table.
SeriesLayout SeriesLayoutOf(const Options& options);
// A name without a namespace is in that of the data table.
std::string UidTableOf(const Options& options, const std::string& data_table);

void RefuseOptionsOfOtherLayouts(const Options& options);

// `columns` has CatalogColumns.
void MapSeries(TableMapping& table, const List* columns, const Options& options);
// The table of names is a table of cells. This gives the columns the options that say so, and
// returns those of the table.
List* MapUidsAsCells(TableMapping& table, const List* columns);
// The last step for both, once the table has its name.
void NameUidTable(TableMapping& table, const Options& options);

}  // namespace hbase_fdw
