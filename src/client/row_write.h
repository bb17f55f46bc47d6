// The cells to put into one row.
#pragma once

#include <string>
#include <vector>

namespace hbase_fdw {

struct CellWrite {
  std::string family;
  std::string qualifier;
  std::string value;
};

struct RowWrite {
  std::string key;
  std::vector<CellWrite> cells;
};

}  // namespace hbase_fdw
