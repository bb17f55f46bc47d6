// Reads key ranges as pages, from many regions at once.
//
// It holds the ranges not yet covered, and counts a page only when it has arrived whole. Paging,
// retries, splits, merges and moves are therefore one mechanism: ask again for what is left.
// Destroying it drops the calls in flight without waiting.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "client/cluster.h"
#include "core/read_request.h"
#include "plan.pb.h"

namespace hbase_fdw {

class PageScheduler {
 public:
  PageScheduler(std::shared_ptr<Cluster> cluster, ReadRequest request, ReadStatistics& statistics);
  PageScheduler(const PageScheduler&) = delete;
  PageScheduler& operator=(const PageScheduler&) = delete;
  ~PageScheduler();

  // Waits for a page, which may have no rows. Empty once every range is covered exactly once.
  std::optional<plan::Page> Next();
};

struct EndpointCoverage {
  size_t regions = 0;
  size_t regions_with_endpoint = 0;
  std::string jar_version;
  std::string problem;
};

// Asks every region whether it has the Endpoint.
EndpointCoverage ProbeEndpoint(Cluster& cluster, const std::string& table);

}  // namespace hbase_fdw
