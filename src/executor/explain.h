// What EXPLAIN shows of a scan.
#pragma once

#include "executor/scan.h"

extern "C" {
#include <commands/explain.h>
}

namespace hbase_fdw {

// `scan` is null if the statement was only planned.
void ExplainScan(const ForeignScanState* node, const Scan* scan, ExplainState* output);

void ExplainTable(const std::string& hbase_name, ExplainState* output);

}  // namespace hbase_fdw
