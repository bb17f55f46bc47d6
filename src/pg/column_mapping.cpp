#include "pg/column_mapping.h"

#include <fmt/format.h>

#include "pg/family_map.h"
#include "pg/guard.h"
#include "pg/neutral_session.h"
#include "pg/server_encoding.h"
#include "pg/types.h"

namespace hbase_fdw {
namespace {

constexpr uint32_t kMaxElement = 65535;  // An INSERT writes an offset for each one before it.

std::optional<Source> StatedSource(const CatalogColumn& column, const TableMapping& table) {
  const bool cells_layout = table.HasCellsLayout();
  if (const auto declared = DeclaredSource(Options(column.options), cells_layout)) return declared;
  const char* implied = cells_layout ? SourceImpliedBy(column.name) : nullptr;
  return implied != nullptr ? std::optional(SourceOfCellsColumn(implied)) : std::nullopt;
}

// An option that is ignored would leave its author believing in it.
void RefuseStrayOptions(const ColumnMapping& mapping, const Options& own, bool cells_layout) {
  const auto allow = [&](bool applies, std::initializer_list<const char*> names, const char* use) {
    for (const char* name : names) {
      if (applies || !own.Text(name)) continue;
      RefuseDefinition(fmt::format(R"(option "{}" does not apply)", name),
                       fmt::format("Drop it. It is for {}.", use));
    }
  };
  const Source source = mapping.source;
  allow(source == Source::kMap, {"qualifier_prefix", "strip_prefix", "value_type"},
        "a jsonb column with source 'family'");
  allow(source == Source::kCell && !cells_layout, {"element", "if_missing"},
        "a column that is stored in a cell, under layout 'rows'");
  const bool is_name_or_timestamp = mapping.role.is_name || mapping.role.is_cell_timestamp;
  allow(!is_name_or_timestamp,
        {"encoding", "stored_as", "width", "format", "time_zone", "descending"},
        "keys, qualifiers and values; HBase itself lays out timestamps and the names of families");
  allow(!mapping.role.is_cell_timestamp, {"charset"}, "text");
  if (source == Source::kKeyPart) return;  // It may have been a cell under an earlier template.
  allow(source != Source::kMap && !cells_layout, {"qualifier"},
        "a column that names one cell, under layout 'rows'; see also qualifier_prefix");
  allow(!cells_layout, {"family"}, "layout 'rows'; set it on the table instead");
}

std::string EncodeDefault(const ColumnCodec& codec, const std::string& text) {
  // As a cell of the `text` encoding is read, so that no setting of the session matters.
  if (codec.type_id != BYTEAOID &&
      !CallPostgres([&]() noexcept { return type_is_array(codec.type_id); })) {
    const Options none(NIL);
    const ColumnCodec spelt = ResolveCodec(codec.type_id, codec.type_modifier, none, none, {});
    return EncodeColumn(codec, DecodeColumn(spelt, ToUtf8(text)).value);
  }
  const NeutralSession neutral;
  return EncodeColumn(codec, CallPostgresOnData([&]() noexcept {
                        return ParseLiteral(codec.type_id, text.c_str(), codec.type_modifier);
                      }));
}

void CompleteMap(ColumnMapping& mapping, const CatalogColumn& column, const TableMapping& table,
                 const Options& table_options) {
  if (column.type_id != JSONBOID) {
    RefuseDefinition("source 'family' gives a JSON object", "Declare the column as jsonb.");
  }
  std::vector<std::string> hidden = {std::string(kEmptyRowMarker)};
  if (table.marker_qualifier) hidden.push_back(*table.marker_qualifier);
  mapping.map =
      std::make_shared<FamilyMap>(Options(column.options), table_options, std::move(hidden));
  mapping.qualifier = mapping.map->prefix();
  mapping.codec = mapping.map->values();
}

}  // namespace

ColumnMapping PlaceColumn(const CatalogColumn& column, const TableMapping& table,
                          const Options& table_options) {
  return Naming(column, table, [&] {
    const Options own(column.options);
    ColumnMapping mapping;
    mapping.number = column.number;
    mapping.name = column.name;
    mapping.source = StatedSource(column, table).value_or(Source::kCell);
    mapping.element = own.Count("element");
    if (mapping.element > kMaxElement) {
      RefuseOption("element", own.Text("element").value_or(""),
                   fmt::format("Give a number from 1 to {}.", kMaxElement));
    }
    if (table.HasCellsLayout() || mapping.source == Source::kWholeKey) return mapping;
    mapping.family = own.Family().value_or(table_options.Family().value_or(""));
    mapping.qualifier = own.Bytes("qualifier").value_or(ToUtf8(column.name));
    return mapping;
  });
}

void CompleteColumn(ColumnMapping& mapping, const CatalogColumn& column, const TableMapping& table,
                    const Options& table_options) {
  Naming(column, table, [&] {
    const Options own(column.options);
    const Source source = mapping.source;
    const bool cells_layout = table.HasCellsLayout();
    if (source == Source::kKeyPart) {
      const Source declared = DeclaredSource(own, cells_layout).value_or(Source::kWholeKey);
      if (declared != Source::kWholeKey && (cells_layout || declared != Source::kCell)) {
        RefuseDefinition("it is part of the row key, and has another source",
                         R"(Name other columns in the option row_key, or drop its "source".)");
      }
    } else if (cells_layout && !StatedSource(column, table)) {
      RefuseDefinition("layout 'cells' has no place for it",
                       R"(Name it in the option row_key, or set its "source" to row_key, family, )"
                       "qualifier, value or timestamp.");
    }
    CodecRole& role = mapping.role;
    role.is_cell_timestamp = source == Source::kTimestamp || source == Source::kNewestTimestamp;
    // The table's encoding is that of a key's parts, not of the whole.
    role.is_name = source == Source::kFamilyName ||
                   (source == Source::kWholeKey && !own.Text("encoding") &&
                    (column.type_id == BYTEAOID || column.type_id == TEXTOID));
    RefuseStrayOptions(mapping, own, cells_layout);
    if (source == Source::kMap) {
      CompleteMap(mapping, column, table, table_options);
      return;
    }
    // Conditions on a qualifier become ranges, as those on a key do.
    if (source == Source::kQualifier) role.canonical = true;
    mapping.codec = ResolveCodec(column.type_id, column.type_modifier, own, table_options, role);
    if (const auto text = own.Text("if_missing")) {
      mapping.if_missing = EncodeDefault(mapping.codec, std::string(*text));
    }
  });
}

}  // namespace hbase_fdw
