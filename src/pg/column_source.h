// Which part of an HBase row a column shows: the options `layout` and `source`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "pg/options.h"

namespace hbase_fdw {

enum class Source : uint8_t {
  kCell,  // under the cells layout, the cell's value
  kKeyPart,
  kWholeKey,
  kTimestamp,        // of the cell
  kNewestTimestamp,  // of the row
  kMap,              // the family's cells whose qualifiers start with `qualifier`, as jsonb
  kFamilyName,       // this and the next only under the cells layout
  kQualifier,
  // The rest only under the opentsdb layout.
  kMetric,
  kTag,  // the one that `qualifier` names
  kTags,
  kTime,
  kPointValue,
  kIntValue,
  kEndTime,
  kDescription,
  kNotes,
  kCustom,
};

enum class Layout : uint8_t { kRows, kCells, kOpenTsdb };

Layout LayoutOf(const Options& table);

// Nothing if the column has no option `source`. Throws if the layout has no such source.
std::optional<Source> DeclaredSource(const Options& column, bool cells_layout);

// Under the cells layout some names need no option. Gives the option's value that they stand for.
const char* SourceImpliedBy(std::string_view column_name);
Source SourceOfCellsColumn(std::string_view keyword);

// What a table of the opentsdb layout shows: its option `content`.
enum class Content : uint8_t { kPoints, kAnnotations, kUids };

Content ContentOf(const Options& table);

struct SeriesSource {
  const char* keyword;
  Source source;
  Oid type_id;
};

// By the option `source`, or else by the column's name. Throws if the content has no such source.
SeriesSource SeriesSourceOf(std::string_view column_name, const Options& column, Content content);

void CheckSourceOption(const Options& column, std::string_view name);

}  // namespace hbase_fdw
