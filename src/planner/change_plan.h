// Plans UPDATE and DELETE.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace hbase_fdw {

// For a scan that makes the change itself. It follows the ScanSpec in the plan's fdw_private.
struct DirectChangeSpec {
  List* assigned;  // the column of each of the first expressions in the scan's target list
  bool counts_rows;
  bool has_returning;

  static DirectChangeSpec Of(const ForeignScan* plan) noexcept;
};

void AddForeignUpdateTargets(PlannerInfo* root, Index range_index, RangeTblEntry* entry,
                             Relation relation) noexcept;

// PostgreSQL asks only if the table has no row trigger, check option or generated column.
bool PlanDirectModify(PlannerInfo* root, ModifyTable* plan, Index range_index,
                      int position) noexcept;

}  // namespace hbase_fdw
