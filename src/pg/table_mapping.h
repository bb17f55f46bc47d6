// Where each column of a foreign table lives in HBase.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/row_key.h"
#include "core/row_key_template.h"
#include "pg/codec_resolver.h"
#include "pg/column_codec.h"
#include "pg/column_source.h"
#include "pg/postgres.h"

namespace hbase_fdw {

class FamilyMap;
struct SeriesMapping;

struct ColumnMapping {
  AttrNumber number = InvalidAttrNumber;
  std::string name;
  Source source = Source::kCell;
  CodecRole role;
  ColumnCodec codec;                // of a map, that of its values
  std::optional<size_t> key_piece;  // an index into the row key
  std::string family;
  std::string qualifier;
  std::optional<uint32_t> element;        // of a cell in Phoenix's single-cell storage
  std::optional<std::string> if_missing;  // the bytes that stand in for a missing cell
  std::shared_ptr<const FamilyMap> map;   // only for Source::kMap

  // Whether `family` and `qualifier` say where it is, under the rows layout.
  [[nodiscard]] bool NamesCells() const {
    return source == Source::kCell || source == Source::kTimestamp || source == Source::kMap;
  }
};

// HBase has no row without a cell, and mishandles an empty qualifier.
inline constexpr std::string_view kEmptyRowMarker = "_row";

using ColumnNumbers = std::set<AttrNumber>;

struct TableMapping {
  Oid relation_id;
  Oid server_id;
  std::string relation_name;
  std::string hbase_name;
  // A row exists if it has a cell in one of these. The first takes the marker of an empty row.
  std::vector<std::string> families;
  std::vector<ColumnMapping> columns;
  std::vector<TemplatePiece> row_key_template;
  RowKeyLayout row_key;  // a piece for each of the template's
  plan::OnError on_error;
  uint32_t cell_versions;  // 0 unless the layout is `cells`
  // Only for OpenTSDB's points and annotations. The columns' codecs are then those of the regions.
  std::shared_ptr<SeriesMapping> series;
  bool is_read_only;
  std::string first_key;  // the rows before it are not the table's
  // Phoenix's empty key-value, which every row that is written gets, in the first family.
  std::optional<std::string> marker_qualifier;
  OnDuplicate on_duplicate;
  std::optional<std::chrono::milliseconds> cell_ttl;
  bool is_truncatable;
  int batch_size;
  int fetch_size;
  std::optional<int> sample_rows;

  [[nodiscard]] bool HasCellsLayout() const { return cell_versions != 0; }
  [[nodiscard]] const ColumnMapping& Column(AttrNumber number) const;
  [[nodiscard]] ColumnNumbers AllColumns() const;
};

// Throws if the definition is not one of this wrapper's foreign tables, or cannot be used.
TableMapping LoadTableMapping(Oid relation_id);

// As LoadTableMapping, but allows what a later ALTER is expected to add: columns and families.
void CheckTableDefinition(Oid relation_id);

}  // namespace hbase_fdw
