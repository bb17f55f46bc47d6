// What to read from a table, and what the reading met on its way.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/key_range.h"
#include "plan.pb.h"

namespace hbase_fdw {

enum class ReadMethod {
  kEndpoint,
  kPlainScan,
  kLookup,  // batched Gets; every range is a single key
};

struct ReadRequest {
  std::string table;
  plan::Plan plan;
  std::vector<KeyRange> ranges;  // ascending and disjoint; with none, no call is made
  ReadMethod method = ReadMethod::kEndpoint;
  bool reversed = false;
  bool in_order = false;        // deliver the pages in the order of their keys
  bool divides_regions = true;  // among several calls, where there are cores to spare
  bool allow_file_reader = true;
  bool allow_column_cache = true;
  bool allow_filters = true;      // HBase's stock filters, in plain scans
  bool require_endpoint = false;  // fail instead of falling back to plain scans
  uint32_t page_rows = 10'000;
  uint32_t page_bytes = 1U << 20U;
  // Pages in flight or waiting share this much: on a large cluster they are many and small.
  size_t memory_bytes = 24U << 20U;
  uint32_t page_milliseconds = 1000;
  int max_parallel_calls = 4;           // per region server
  size_t max_pages = SIZE_MAX;          // in flight or waiting
  uint64_t max_retries = UINT64_MAX;    // in all, for a read that can be done without
  std::optional<uint64_t> rows_wanted;  // a LIMIT: only a hint
};

struct ReadStatistics {
  std::set<std::string> regions;
  uint64_t retries = 0;
  // Readers that share these statistics do not ask these regions for the Endpoint again.
  std::set<std::string> regions_without_endpoint;
  std::string endpoint_problem;  // the message of a region that answered UNSUPPORTED
  bool is_of_other_protocol = false;
};

}  // namespace hbase_fdw
