#include "planner/key_columns.h"

#include <algorithm>
#include <vector>

#include "core/key_ranges.h"
#include "core/row_key_salts.h"
#include "pg/guard.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {
namespace {

KeyColumn Describe(const TableMapping& table, const ColumnMapping& column) {
  const StoredType& stored = column.codec.stored;
  KeyColumn key{column.number, !column.key_piece, false, NarrowsByEquality(stored)};
  // Tables of characters and of offsets have gaps, and regions have no form for some numerics.
  key.is_fixed_by_equality = key.narrows_by_equality && stored.charset == nullptr &&
                             stored.time_zone == nullptr && stored.type.kind != plan::Type::NUMERIC;
  if (!column.key_piece) return key;
  key.narrows_by_order = NarrowsByOrder(stored);
  key.is_reversed = stored.codec.reversed();
  if (table.on_error == plan::ON_ERROR_SET_NULL) return key;  // Any key may give a NULL.
  key.order = OrderOfPart(table.row_key, *column.key_piece);
  key.nulls = NullKeysOf(table.row_key, *column.key_piece);
  key.narrows_by_null = HasOneSpelling(key.nulls);
  return key;
}

void Append(List*& list, KeyColumn* column) {
  CallPostgres([&]() noexcept { list = lappend(list, column); });
}

KeyColumn* NewKeyColumn() {
  return CallPostgres([]() noexcept { return Allocate(KeyColumn{}); });
}

List* KeyColumnsOfSeries(const TableMapping& table) {
  KeyColumn* metric = NewKeyColumn();
  KeyColumn* time = NewKeyColumn();
  metric->buckets = 1;  // All metrics are listed for the sake of a time window, as a salt's are.
  time->narrows_by_equality = time->narrows_by_order = true;
  for (const ColumnMapping& column : table.columns) {
    if (column.source == Source::kMetric) metric->number = column.number;
    if (column.source == Source::kTime) time->number = column.number;
  }
  List* columns = NIL;
  for (KeyColumn* column : {metric, time, NewKeyColumn()}) Append(columns, column);
  return columns;
}

}  // namespace

List* KeyColumnsOf(const TableMapping& table) {
  if (table.series) return KeyColumnsOfSeries(table);
  const RowKeyLayout& layout = table.row_key;
  std::vector<KeyColumn*> fields(CountFields(layout));
  std::ranges::generate(fields, NewKeyColumn);
  for (const ColumnMapping& column : table.columns) {
    if (column.key_piece) *fields[*column.key_piece] = Describe(table, column);
  }
  List* columns = NIL;
  for (size_t piece = 0; piece < layout.size(); ++piece) {
    const KeyPiece& place = layout[piece];
    if (!place.IsLiteral()) Append(columns, fields[piece]);
    if (place.salt) fields[piece]->buckets = place.salt->BucketCount();
    for (const SaltInput& input : place.salt_inputs) {
      *fields[input.field] = Describe(table, table.Column(input.column_number));
    }
    for (const size_t field : FieldsOfSalt(layout, piece)) {
      Append(fields[piece]->salt_inputs, fields[field]);
    }
  }
  const auto whole = std::ranges::find(table.columns, Source::kWholeKey, &ColumnMapping::source);
  if (whole != table.columns.end() && NarrowsWholeKey(whole->codec.stored)) {
    KeyColumn* column = NewKeyColumn();
    *column = {whole->number, false, true, true, true};
    Append(columns, column);
  }
  if (table.cell_versions != 0) Append(columns, NewKeyColumn());
  return columns;
}

}  // namespace hbase_fdw
