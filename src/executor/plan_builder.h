// Builds the Plan that regions are sent, with the constants and time zone of this moment.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "executor/constants.h"
#include "executor/opentsdb/name_verdicts.h"
#include "executor/row_decoder.h"
#include "planner/remote_aggregate.h"
#include "planner/scan_spec.h"

namespace hbase_fdw {

// A ScanSpec's expressions, translated.
struct RemoteWork {
  List* conditions;    // RemoteExpressions
  List* group_keys;    // likewise
  List* sort_keys;     // likewise
  List* accumulators;  // a RemoteAggregate for each of `aggregates`
  List* aggregates;    // the spec's Aggrefs, without those that share another's state
  List* state_of;      // for each of the spec's Aggrefs, its position in those two
  // The positions of the keys whose distinct values come 64 to a group. For such a key a region
  // sends BIT_SET_WORD, and after the other states the BIT_OR of BIT_SET_BIT.
  List* bit_set_keys;

  static RemoteWork Of(const ScanSpec& spec, const TableMapping& table) noexcept;
};

class PlanBuilder {
 public:
  PlanBuilder(const ScanSpec& spec, const RemoteWork& work, RowDecoder& decoder,
              ExprContext* context);

  plan::Plan Build();

  // The LIMIT plus the OFFSET, if both are known.
  std::optional<uint64_t> RowsWanted();

 private:
  void EvaluateFixedConstants(const RemoteExpression* expression);
  // With `is_filter`, NULL is as good as false.
  void Describe(const RemoteExpression& expression, plan::Expression& message,
                bool is_filter = false);
  void DescribeCall(const RemoteExpression& expression, plan::Call& call, bool is_filter);
  void DescribeNameTest(const NameTest& test, plan::Call& call, bool is_filter);
  void DescribeZone(const RemoteExpression& expression, plan::Call& call);
  bool DescribeConstant(const RemoteExpression& expression, plan::Vector& values);
  void DescribeAggregate(plan::Aggregate& message);
  void DescribeTopN(uint32_t limit, plan::TopN& message);

  const ScanSpec& spec_;
  const RemoteWork& work_;
  RowDecoder& decoder_;
  Constants constants_;
  std::optional<NameVerdicts> verdicts_;
  std::optional<int64_t> as_of_;
  std::vector<const plan::TimeZone*> zones_;
};

}  // namespace hbase_fdw
