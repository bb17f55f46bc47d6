#include "client/region_cuts.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "client/endpoint.h"
#include "client/page_request.h"

namespace hbase_fdw {
namespace {

// More than any read needs, so that a part of the region has some too.
constexpr int kCutsWanted = 63;
constexpr size_t kMaxCutBytes = 256;
// Regions grow. While their files stay the same, so do their cuts.
constexpr std::chrono::minutes kCutsLifetime(1);
constexpr std::chrono::seconds kPatience(1);

RegionCuts CheckedCuts(const plan::Page& page, const Region& region) {
  RegionCuts cuts;
  cuts.processors = page.processors();
  for (int i = 0; i < std::min(page.cuts_size(), kCutsWanted); ++i) {
    std::string key = page.cuts(i).substr(0, kMaxCutBytes);
    const std::string& last = cuts.keys.empty() ? region.keys.start : cuts.keys.back();
    if (key > last && region.keys.Contains(key)) cuts.keys.push_back(std::move(key));
  }
  return cuts;
}

RegionCuts AwaitCuts(Transport& transport, Call<std::string>& call, const Region& region,
                     Duration deadline) try {
  while (true) {
    if (const auto reply = call.Poll()) return CheckedCuts(ParsePage(*reply, region), region);
    if (transport.TimeWaited() >= deadline) return {};
    transport.Wait(deadline - transport.TimeWaited());
  }
} catch (const CallError&) {
  return {};  // The read itself will meet the failure, and knows what to do about it.
}

}  // namespace

void LearnCuts(Transport& transport, const RegionMap& map, std::span<const Region* const> regions) {
  plan::PageRequest request = NewPageRequest();
  request.set_cuts_wanted(kCutsWanted);

  const auto now = std::chrono::steady_clock::now();
  std::vector<std::pair<const Region*, CallPointer<std::string>>> calls;
  for (const Region* region : regions) {
    if (map.CutsOf(*region).expiry > now) continue;
    calls.emplace_back(region, transport.StartEndpointCall(*region, request.SerializeAsString()));
  }
  const Duration deadline = transport.TimeWaited() + kPatience;
  for (const auto& [region, call] : calls) {
    RegionCuts cuts = AwaitCuts(transport, *call, *region, deadline);
    cuts.expiry = now + kCutsLifetime;
    map.NoteCuts(*region, std::move(cuts));
  }
}

}  // namespace hbase_fdw
