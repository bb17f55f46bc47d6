#include "core/page_rows.h"

#include <utility>

namespace hbase_fdw {

PageRows::PageRows(const plan::Rows& rows, size_t cells_per_row)
    : handed_back_(rows.handed_back()), keys_(rows.keys(), size()) {
  if (size() == 0) return;
  if (std::cmp_not_equal(rows.cells_size(), cells_per_row)) {
    RefuseMalformedPage("rows with the wrong number of cells");
  }
  for (const plan::Strings& cell : rows.cells()) cells_.emplace_back(cell, size());
}

}  // namespace hbase_fdw
