#include "executor/row_fields.h"

#include <algorithm>

#include "pg/family_map.h"
#include "pg/guard.h"
#include "pg/row_key_mapping.h"
#include "pg/series_mapping.h"
#include "pg/server_encoding.h"
#include "planner/map_lookups.h"

namespace hbase_fdw {
namespace {

using plan::CellAddress;

CellAddress::Part PartOf(const Field& field) {
  switch (field.column->source) {
    case Source::kTimestamp:
      return CellAddress::TIMESTAMP;
    case Source::kNewestTimestamp:
      return CellAddress::NEWEST_TIMESTAMP;
    case Source::kMap:
      return field.entry ? CellAddress::VALUE : CellAddress::MAP;
    case Source::kFamilyName:
      return CellAddress::FAMILY;
    case Source::kQualifier:
      return CellAddress::QUALIFIER;
    default:
      return CellAddress::VALUE;
  }
}

CellAddress::Part PartOfSeries(const Field& field, const plan::Series& series) {
  const Source source = field.column->source;
  if (source == Source::kMetric) return CellAddress::METRIC;
  if (source == Source::kTag || field.entry) return CellAddress::TAG;
  if (source == Source::kTags) return CellAddress::TAGS;
  if (series.annotations()) return CellAddress::ANNOTATION;
  if (source == Source::kTime) return CellAddress::POINT_TIME;
  return source == Source::kPointValue ? CellAddress::POINT_VALUE : CellAddress::POINT_INTEGER;
}

struct Uses {
  List* columns = NIL;  // Vars
  List* lookups = NIL;  // MapLookups

  void Collect(const Node* node, Index range_index) noexcept {
    const auto is_own = [&](const Var* column) {
      return column->varno == static_cast<int>(range_index) && column->varlevelsup == 0 &&
             column->varattno >= 0;
    };
    if (IsA(node, Var)) {
      if (is_own(As<Var>(node))) columns = lappend(columns, As<Var>(node));
    } else if (const auto lookup = MapLookup::Of(node); lookup && is_own(lookup->column)) {
      lookups = lappend(lookups, Allocate(*lookup));
    } else {
      AnyChild(node, [&](const Node* child) {
        Collect(child, range_index);
        return false;
      });
    }
  }
};

template <class T>
void Include(std::vector<T>& set, T member) {
  if (std::ranges::find(set, member) == set.end()) set.push_back(member);
}

}  // namespace

RowFields::RowFields(const TableMapping& table) : table_(table) {
  for (const std::string& family : table.families) mapping_.add_families(family);
  mapping_.set_on_error(table.on_error);
  mapping_.set_cell_versions(table.cell_versions);
  DescribeRowKey(table, mapping_);
  if (!table.series) return;
  *mapping_.mutable_series() = table.series->layout.series;
  UseBytes(CellAddress::FAULT);
}

size_t RowFields::UseCell(const Field& field) {
  const ColumnMapping& column = *field.column;
  if (table_.series) {
    return UseBytes(PartOfSeries(field, mapping_.series()), {},
                    field.entry.value_or(column.qualifier));
  }
  if (!column.NamesCells()) return UseBytes(PartOf(field));
  return UseBytes(PartOf(field), column.family, field.entry.value_or(column.qualifier));
}

size_t RowFields::UseBytes(CellAddress::Part part, const std::string& family,
                           const std::string& qualifier) {
  CellAddress address;
  address.set_part(part);
  address.set_family(family);
  address.set_qualifier(qualifier);
  const auto found = std::ranges::find_if(mapping_.cells(), [&](const CellAddress& cell) {
    return cell.part() == address.part() && cell.family() == address.family() &&
           cell.qualifier() == address.qualifier();
  });
  if (found != mapping_.cells().end()) return found - mapping_.cells().begin();
  *mapping_.add_cells() = std::move(address);
  return mapping_.cells_size() - 1;
}

size_t RowFields::Add(Field field) {
  const auto used = std::ranges::find(fields_, field);
  if (used != fields_.end()) return used - fields_.begin();
  const ColumnMapping& column = *field.column;
  plan::Column& message = *mapping_.add_columns();
  DescribeCodec(table_.series && field.entry ? table_.series->uid_codec : column.codec, mapping_,
                message);
  if (column.map && !field.entry) {
    message.mutable_type()->set_kind(plan::Type::OPAQUE);
    message.mutable_codec()->set_opaque(true);
    message.mutable_codec()->clear_empty_is_null();
  }
  if (column.key_piece) {
    message.set_key_piece(*column.key_piece);
  } else if (column.source == Source::kWholeKey) {
    message.set_whole_key(true);
  } else {
    message.set_cell(UseCell(field));
  }
  if (column.element) message.set_element(*column.element);
  if (column.if_missing) message.set_if_missing(*column.if_missing);
  fields_.push_back(std::move(field));
  return fields_.size() - 1;
}

size_t RowFields::Use(AttrNumber number) { return Add({&table_.Column(number), std::nullopt}); }

std::optional<size_t> RowFields::UseEntry(AttrNumber map, const char* key) {
  const ColumnMapping& column = table_.Column(map);
  std::optional<std::string> qualifier = column.map ? column.map->QualifierOf(key) : TryToUtf8(key);
  return qualifier ? std::optional(Add({&column, std::move(qualifier)})) : std::nullopt;
}

ColumnSet RowFields::UseAll() {
  ColumnSet needs;
  for (const ColumnMapping& column : table_.columns) needs.fields.push_back(Use(column.number));
  return needs;
}

ColumnSet RowFields::UseColumnsOf(const void* expression, Index range_index) {
  Uses uses;
  if (expression != nullptr) {
    CallPostgres([&]() noexcept { uses.Collect(As<Node>(expression), range_index); });
  }
  std::vector<AttrNumber> whole;
  for (const Var* column : Items<Var>(uses.columns)) {
    if (column->varattno == InvalidAttrNumber) return UseAll();
    Include(whole, column->varattno);
  }
  ColumnSet needs;
  for (const MapLookup* lookup : Items<MapLookup>(uses.lookups)) {
    const ColumnMapping& column = table_.Column(lookup->column->varattno);
    if (!column.map && column.source != Source::kTags) Include(whole, column.number);
    if (std::ranges::count(whole, column.number) != 0) continue;
    Include(needs.partial_maps, &column);
    for (const char* key : Items<char>(lookup->keys)) {
      if (const auto position = UseEntry(column.number, key)) Include(needs.fields, *position);
    }
  }
  std::ranges::sort(whole);
  for (const AttrNumber number : whole) needs.fields.push_back(Use(number));
  return needs;
}

}  // namespace hbase_fdw
