// What the planner tells the executor about a scan, through the plan's fdw_private.
//
// setrefs.c does not touch these expressions. Their Vars name the table's own columns, at range
// index 1, even where the scan's output is groups.
#pragma once

#include <cstdint>

#include "pg/postgres.h"

namespace hbase_fdw {

inline constexpr Index kSpecRangeIndex = 1;

enum class Operation : uint8_t { kScan, kLookup, kAggregate, kTopN };

struct ScanSpec {
  Operation operation = Operation::kScan;
  bool pushdown = true;
  // Whether an error must show no keys or bytes, because they may be of rows that the user may not
  // see.
  bool conceals_data = false;

  List* conditions = NIL;      // all that can be shipped; the executor finds key ranges in them
  List* key_conditions = NIL;  // those that are expected to narrow the ranges
  // An integer for each condition to enforce, in order: 1 for the next of `conditions`, 0 for the
  // next of the plan's own quals.
  List* is_remote = NIL;

  List* outputs = NIL;  // the Vars that are needed once a row has passed
  List* group_keys = NIL;
  List* aggregates = NIL;  // whole Aggrefs, in the order of their states
  List* sort_keys = NIL;
  List* descending = NIL;   // an integer for each sort key
  List* nulls_first = NIL;  // likewise
  List* limit = NIL;        // bigint expressions that add up to the rows wanted, if known

  List* kept_local = NIL;  // Strings: why conditions or aggregates run locally
  List* top_n_refusal =
      NIL;  // a String, if there is a reason to give. It is no error under `require`.

  [[nodiscard]] bool FiltersRemotely() const { return pushdown && operation != Operation::kLookup; }

  [[nodiscard]] List* ToList() const noexcept;
  static ScanSpec FromList(const List* list) noexcept;
};

}  // namespace hbase_fdw
