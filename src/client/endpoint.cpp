#include "client/endpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>

#include "client/bytes.h"
#include "client/page_request.h"

namespace hbase_fdw {
namespace {

constexpr size_t kProbesInFlight = 16;

void RecordProbe(const plan::Page& page, const Region& region, EndpointCoverage& coverage) {
  if (!page.message().empty()) coverage.problem = PrintableText(page.message());
  if (page.mismatch() == plan::Page::OTHER_HBASE) coverage.is_hbase_unsupported = true;
  if (page.status() == plan::Page::OK) {
    ++coverage.regions_with_endpoint;
  } else if (page.mismatch() != plan::Page::OTHER_PROTOCOL) {
    return;
  }
  ++coverage.regions_with_jar;
  if (region.server) coverage.servers_with_jar.insert(*region.server);
  if (!page.newer_jar().empty() && std::ranges::all_of(page.newer_jar(), IsAsciiLetterOrDigit)) {
    coverage.newer_jar = page.newer_jar();
  }
}

}  // namespace

std::optional<plan::Page> AwaitPage(Transport& transport, Call<std::string>& call,
                                    const Region& region) {
  try {
    return ParsePage(transport.Await(call), region);
  } catch (const CallError& failure) {
    if (failure.remedy() != Remedy::kAvoidEndpoint) throw;
    return std::nullopt;
  }
}

EndpointCoverage ProbeRegions(Transport& transport, const RegionMap& map, JarCheck check) {
  const std::vector<Region>& regions = map.regions();
  plan::PageRequest request = NewPageRequest();
  request.set_compare_jar(check == JarCheck::kCompareWithFile);

  EndpointCoverage coverage;
  coverage.regions = regions.size();
  std::set<std::string> versions;
  std::deque<CallPointer<std::string>> calls;
  auto unasked = regions.begin();
  for (const Region& region : regions) {
    while (unasked != regions.end() && calls.size() < kProbesInFlight) {
      calls.push_back(transport.StartEndpointCall(*unasked++, request.SerializeAsString()));
    }
    const std::optional<plan::Page> page = AwaitPage(transport, *calls.front(), region);
    calls.pop_front();
    if (!page) continue;
    versions.insert(PrintableText(page->jar_version()));
    RecordProbe(*page, region, coverage);
  }
  coverage.jar_version = fmt::format("{}", fmt::join(versions, ", "));
  return coverage;
}

plan::Page ParsePage(const std::string& reply, const Region& region) {
  plan::Page page;
  if (!page.ParseFromString(reply)) throw MalformedReply("of the coprocessor is not a page");
  if (page.status() == plan::Page::OK || page.status() == plan::Page::UNSUPPORTED) return page;
  if (page.status() != plan::Page::FAILED) throw MalformedReply("of the coprocessor has no status");
  for (const std::string_view words : {kTooLargeForJsonb, kTooLargeForSeries}) {
    if (page.message().find(words) != std::string::npos)
      throw RowTooLarge(region.table, page.message());
  }
  throw CallError(
      Remedy::kGiveUp,
      Error(sqlstate::kFdwError,
            fmt::format("the coprocessor failed on HBase table \"{}\"", region.table),
            fmt::format("Its message was: {}", PrintableText(page.message())),
            "The region server's log has more. SET hbase_fdw.pushdown = off reads the table "
            "without the coprocessor."));
}

Error RowTooLarge(const std::string& table, std::string_view refusal) {
  const bool is_series = refusal.find(kTooLargeForSeries) != std::string_view::npos;
  return {sqlstate::kProgramLimitExceeded,
          fmt::format("a row of HBase table \"{}\" {}", table,
                      is_series ? kTooLargeForSeries : kTooLargeForJsonb),
          fmt::format("The {}.", PrintableText(refusal)),
          is_series
              ? "Have OpenTSDB compact the row, or leave its metric or its hour out of the query."
              : "Name only the keys that you need, as with ->>, or use layout 'cells'."};
}

EndpointCoverage ProbeEndpoint(Cluster& cluster, const std::string& table, JarCheck check) {
  return WithRetries(cluster.transport(), Stage::kStarting, [&] {
    return ProbeRegions(cluster.transport(), *cluster.CurrentRegions(table), check);
  });
}

}  // namespace hbase_fdw
