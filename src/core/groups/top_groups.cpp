#include "core/groups/top_groups.h"

#include <array>
#include <cmath>

namespace hbase_fdw {
namespace {

// Far more than the rounding of an estimate, or of PostgreSQL's own mean.
constexpr double kRelativeError = 1e-12;

constexpr auto kPowersOfTen = [] {
  std::array<double, 20> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

}  // namespace

bool TopGroups::MayBeWanted(const MergedGroup& group) {
  const std::optional<double> estimate = Estimate(group);
  if (!estimate || wanted_ == 0) return true;
  const double rank = order_.descending ? -*estimate : *estimate;
  if (first_.size() == wanted_) {
    const double last = first_.top();
    if (rank >= last) return rank <= last + (std::abs(last) * kRelativeError);
    first_.pop();
  }
  first_.push(rank);
  return true;
}

// Nothing for NULL. Nor for a group with an opaque part, whose finalizing may also raise an error.
std::optional<double> TopGroups::Estimate(const MergedGroup& group) const {
  if (group.opaque() != 0) return std::nullopt;
  if (order_.measure == Measure::kDistinctCount) return group.DistinctCount(order_.index);
  const NarrowState state = group.State(order_.index);
  if (order_.measure == Measure::kCount) return state.count;
  if (state.count == 0 || state.scale >= kPowersOfTen.size()) return std::nullopt;
  const double value = static_cast<double>(state.value) / kPowersOfTen[state.scale];
  return order_.measure == Measure::kMean ? value / static_cast<double>(state.count) : value;
}

}  // namespace hbase_fdw
