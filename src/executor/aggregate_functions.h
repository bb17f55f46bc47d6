// Calls the support functions of one of the aggregates that regions can start.
//
// These all ignore NULL inputs, and none is polymorphic. They refuse to run outside an Agg node,
// and ask it where to keep a state, so each call is given one.
#pragma once

#include <span>

#include "pg/aggregate_catalog.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace hbase_fdw {

// Lives in the memory context that it was made in. A state that it is given may be changed in
// place.
class AggregateFunctions {
 public:
  static constexpr size_t kMaxArguments = 2;

  AggregateFunctions(Oid aggregate_id, Oid collation, AggState* node) noexcept;

  [[nodiscard]] NullableDatum NewState() const noexcept {
    return CopyOf(definition_.initial_state);
  }
  // For a state that is kept in `memory`, and what Advance or Combine made of it.
  void Replace(NullableDatum& state, NullableDatum next, MemoryContext memory) const noexcept;

  NullableDatum Advance(NullableDatum state, std::span<const NullableDatum> arguments) noexcept;
  NullableDatum Serialize(NullableDatum state) noexcept;
  NullableDatum Combine(NullableDatum state, NullableDatum serialized) noexcept;
  NullableDatum Finalize(NullableDatum state) noexcept;

 private:
  [[nodiscard]] NullableDatum CopyOf(NullableDatum state) const noexcept;
  NullableDatum Call(FmgrInfo& function, NullableDatum first,
                     std::span<const NullableDatum> others = {}) noexcept;
  NullableDatum Fold(FmgrInfo& function, NullableDatum state,
                     std::span<const NullableDatum> inputs) noexcept;

  AggregateDefinition definition_;
  Oid collation_;
  AggState* node_;
  int16 length_ = 0;
  bool is_by_value_ = false;
  FmgrInfo transition_{}, serializer_{}, deserializer_{}, combiner_{}, finalizer_{};
};

}  // namespace hbase_fdw
