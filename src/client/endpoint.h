// What every caller of the Endpoint shares, and the question whether a table has it.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "client/cluster.h"
#include "plan.pb.h"

namespace hbase_fdw {

// Throws unless the page's status is OK or UNSUPPORTED.
plan::Page ParsePage(const std::string& reply, const Region& region);
// Nothing if the region lacks the Endpoint.
std::optional<plan::Page> AwaitPage(Transport& transport, Call<std::string>& call,
                                    const Region& region);

// These words tell a region's refusal of a row (RowSummaries.java) from its other failures.
inline constexpr std::string_view kTooLargeForJsonb = "is too large for a jsonb column";
inline constexpr std::string_view kTooLargeForSeries = "is too large for an hour of a series";
// Only the detail, which is made of `refusal`, names the row.
Error RowTooLarge(const std::string& table, std::string_view refusal);

struct EndpointCoverage {
  size_t regions = 0;
  size_t regions_with_endpoint = 0;
  // These two also count a jar of another protocol, which a later wrapper may be able to use.
  size_t regions_with_jar = 0;
  std::set<Address> servers_with_jar;
  bool is_hbase_unsupported = false;
  std::string jar_version;  // all that answered, if they differ
  std::string problem;      // the message of a region that answered UNSUPPORTED
  std::string newer_jar;    // see Page.newer_jar

  [[nodiscard]] bool IsComplete() const { return regions_with_endpoint == regions; }
  [[nodiscard]] bool HasJarEverywhere() const { return regions_with_jar == regions; }
};

enum class JarCheck : uint8_t { kNone, kCompareWithFile };

// Asks every region, once.
EndpointCoverage ProbeRegions(Transport& transport, const RegionMap& map,
                              JarCheck check = JarCheck::kNone);
// The same for the table's current regions, with retries.
EndpointCoverage ProbeEndpoint(Cluster& cluster, const std::string& table,
                               JarCheck check = JarCheck::kNone);

}  // namespace hbase_fdw
