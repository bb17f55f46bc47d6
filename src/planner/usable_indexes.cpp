#include "planner/usable_indexes.h"

#include "pg/guard.h"
#include "pg/index_catalog.h"
#include "pg/legible_text.h"
#include "planner/key_columns.h"

namespace hbase_fdw {

List* IndexesOf(const TableMapping& table, Oid user_id) {
  List* indexes = NIL;
  for (const plan::IndexDefinition& index : LatelyReadyIndexes(table, user_id)) {
    List* columns = NIL;
    for (const plan::IndexColumn& indexed : index.columns()) {
      const ColumnMapping* column = ColumnFor(table, indexed);
      if (column == nullptr) break;
      const KeyColumn key{
          .number = column->number, .narrows_by_equality = true, .narrows_by_order = true};
      CallPostgres([&]() noexcept { columns = lappend(columns, Allocate(key)); });
    }
    if (columns == NIL) continue;
    const std::string name = Legible(index.name());
    CallPostgres([&]() noexcept {
      indexes = lappend(indexes, Allocate(UsableIndex{pstrdup(name.c_str()), index.id(), columns}));
    });
  }
  return indexes;
}

}  // namespace hbase_fdw
