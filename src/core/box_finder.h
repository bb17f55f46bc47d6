// Turns conditions into a union of boxes, each of which limits every field of a key to a set of
// bytes. The union holds every row that passes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/range_set.h"
#include "core/value.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Past this, fewer conditions are used, and the ranges are wider. A plain list is never cut short.
inline constexpr size_t kMaxCrossedRanges = 200'000;

using Box = std::vector<RangeSet>;  // a set for each field
using Conjunction = google::protobuf::RepeatedPtrField<plan::Expression>;

// How the fields of a key stand for a plan's columns. Each set may be too large.
class KeyFields {
 public:
  virtual ~KeyFields() = default;

  [[nodiscard]] virtual size_t size() const = 0;
  // The argument is an index into Mapping.columns.
  [[nodiscard]] virtual std::optional<size_t> FieldOf(size_t column) const = 0;
  // For `field <function> any of the values`, with LIKE or a comparison other than NOT_EQUAL.
  [[nodiscard]] virtual RangeSet Matching(size_t field, plan::Function function,
                                          const std::vector<Value>& values) const = 0;
  [[nodiscard]] virtual RangeSet Nulls(size_t field) const = 0;
  // Only OpenTSDB's keys have uids.
  [[nodiscard]] virtual RangeSet Passing(size_t /*field*/,
                                         const plan::UidVerdicts& /*verdicts*/) const {
    return Everything();
  }
};

std::vector<Box> FindBoxes(const KeyFields& fields, const Conjunction& conditions);

bool ListsValues(const RangeSet& field);

}  // namespace hbase_fdw
