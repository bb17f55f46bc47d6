// What an UPDATE or a DELETE does to the columns of one foreign table, and what it depends on.
#pragma once

#include "executor/scan.h"

namespace hbase_fdw {

struct ChangeShape {
  bool is_delete = false;
  bool has_returning = false;
  ColumnNumbers assigned;    // by SET
  ColumnNumbers changeable;  // those, and any that a trigger or a generated column could change
  ColumnNumbers read;        // the write is conditional on their cells

  // `node` and `scan` are of the scan that finds the rows.
  static ChangeShape Of(ResultRelInfo* relation, CmdType operation, bool has_returning,
                        const ForeignScanState* node, const Scan& scan);
};

// Those that an expression names at this range index. A whole row names all.
ColumnNumbers ColumnsIn(const void* expression, Index range_index, const TableMapping& table);

}  // namespace hbase_fdw
