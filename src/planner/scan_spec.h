// What the planner tells the executor about a scan, through the plan's fdw_private.
//
// setrefs.c does not touch these expressions. Their Vars name the table's own columns, at range
// index 1, even where the scan's output is groups.
#pragma once

#include <cstdint>

#include "core/groups/measure.h"
#include "core/key_streams.h"
#include "pg/postgres.h"
#include "planner/usable_indexes.h"

namespace hbase_fdw {

inline constexpr Index kSpecRangeIndex = 1;
inline constexpr int kNowhere = -1;

enum class Operation : uint8_t { kScan, kLookup, kAggregate, kTopN };
enum class KeyOrder : uint8_t { kAny, kAscending, kDescending };

struct ScanSpec {
  Operation operation = Operation::kScan;
  bool pushdown = true;
  // Whether errors must show no keys or bytes, since they may be of rows that the user may not see.
  bool conceals_data = false;
  Oid view_owner = InvalidOid;  // if the table is read through a view

  List* conditions = NIL;       // sent to the regions; the executor finds key ranges in them
  List* key_conditions = NIL;   // those that are expected to narrow the ranges
  List* seek_conditions = NIL;  // those that regions are expected to seek by
  // Strings: the name and the id of an index that gives the keys to read. Without it, or if it
  // turns out to be unusable, the answer is the same.
  List* index = NIL;
  List* index_columns = NIL;     // the numbers of its first columns
  List* index_conditions = NIL;  // those of `conditions` that are expected to narrow it
  // An integer for each condition to enforce, in order: 1 for the next of `conditions`, 0 for the
  // next of the plan's own quals.
  List* is_remote = NIL;
  // The executor parameter that the scan itself sets, to an array of its child plan's next values.
  int batch_parameter = kNowhere;
  int batch_size = 0;

  List* outputs = NIL;  // the Vars that are needed once a row has passed

  List* group_keys = NIL;
  List* aggregates = NIL;  // whole Aggrefs
  // For each key and then each aggregate, its place in the scan's tuple, or kNowhere.
  List* positions = NIL;
  int group_flag_position = kNowhere;  // of a boolean that is true for a group, and NULL for a row
  // Whether a group is returned once for each of its rows, which the last aggregate counts. Only
  // the first copy has the states.
  bool repeats_groups = false;
  // Whether the scan merges and finalizes the groups itself, and has the HAVING as its own quals.
  // Its tuple is then FinalKeys() and FinalAggregates().
  bool finishes_groups = false;
  List* distinct_counts = NIL;  // Aggrefs, whose values are the last of `group_keys`
  // The one of FinalAggregates() by which the query wants only the first `limit` groups, in the
  // direction of `descending`.
  int ranked_aggregate = kNowhere;
  Measure rank_measure = Measure::kCount;

  KeyOrder key_order = KeyOrder::kAny;
  // The key column before which the read is divided into streams, if it must be to come out in
  // order; see key_streams.h.
  AttrNumber stream_column = InvalidAttrNumber;
  int stream_count = 1;
  NullsPass nulls_pass = NullsPass::kNone;
  List* sort_keys = NIL;    // by which regions choose a top N
  List* descending = NIL;   // an integer for each sort key
  List* nulls_first = NIL;  // likewise
  List* limit = NIL;        // bigint expressions that add up to the rows wanted, if known

  List* kept_local = NIL;     // Strings: why conditions or aggregates run locally
  List* top_n_refusal = NIL;  // likewise for ORDER BY, which `require` does not insist on

  // Whose user mapping reads the table.
  [[nodiscard]] Oid User() const { return OidIsValid(view_owner) ? view_owner : GetUserId(); }
  [[nodiscard]] bool FiltersRemotely() const { return pushdown && operation != Operation::kLookup; }

  void UseIndex(const UsableIndex& usable) noexcept;
  [[nodiscard]] const char* IndexName() const { return strVal(linitial(index)); }
  [[nodiscard]] uint64_t IndexId() const { return strtou64(strVal(lsecond(index)), nullptr, 10); }

  [[nodiscard]] List* FinalKeys() const noexcept;
  [[nodiscard]] List* FinalAggregates() const noexcept;

  [[nodiscard]] List* ToList() const noexcept;
  static ScanSpec FromList(const List* list) noexcept;
};

}  // namespace hbase_fdw
