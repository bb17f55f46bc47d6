#include "client/region_admin.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "client/admin.h"

namespace hbase_fdw {
namespace {

constexpr std::chrono::milliseconds kPollPause(100);
// HBase does a minor compaction instead, without a word, if some of the files are being compacted.
constexpr std::chrono::seconds kRepeatPause(2);

// By default, a server lets go of compacted files every two minutes.
constexpr std::chrono::minutes kArchivingTime(3);

// A server tells only whether it is compacting, and when the region last had a major compaction.
class Compaction {
 public:
  explicit Compaction(Cluster& cluster) : cluster_(cluster), transport_(cluster.transport()) {}

  // Of the regions that `is_wanted` picks, whichever there are as they split and move.
  template <class Predicate>
  void Run(const std::string& table, Predicate is_wanted) {
    last_work_ = transport_.TimeWaited();
    while (true) {
      const Duration start = transport_.TimeWaited();
      if (WithRetries(transport_, Stage::kStarting, [&] { return Step(table, is_wanted); })) return;
      if (transport_.TimeWaited() - last_work_ > cluster_.options().retry_timeout) {
        throw Error(sqlstate::kObjectNotInPrerequisiteState,
                    fmt::format("HBase did not compact table \"{}\"", table),
                    "No region of it began within \"retry_timeout\". The request stays queued.",
                    "Check that compactions are switched on, for the table and for its servers.");
      }
      // With many regions, asking keeps one of the servers' few priority handlers busy.
      const Duration asking = transport_.TimeWaited() - start;
      transport_.SleepUntil(transport_.TimeWaited() + std::max<Duration>(kPollPause, 3 * asking));
    }
  }

 private:
  struct Progress {
    uint64_t compacted_before = 0;
    Duration next_request{};
    int idle_polls = 0;  // since its files changed
  };

  template <class Predicate>
  bool Step(const std::string& table, Predicate is_wanted) {
    const std::shared_ptr<const RegionMap> map = cluster_.CurrentRegions(table);
    bool all_done = true;
    for (const Region& region : map->regions()) {
      if (!is_wanted(region) || done_.contains(region.name)) continue;
      if (Advance(region)) {
        done_.insert(region.name);
      } else {
        all_done = false;
      }
    }
    return all_done;
  }

  bool Advance(const Region& region) {
    const RegionFiles files = transport_.DescribeFiles(region);
    if (files.count == 0) return true;
    const Duration now = transport_.TimeWaited();
    Progress& progress =
        regions_.try_emplace(region.name, Progress{files.last_major_compaction}).first->second;
    if (files.is_compacting) {
      last_work_ = now;
      progress.idle_polls = 0;
    } else if (files.last_major_compaction != progress.compacted_before) {
      // Another of its families may be just about to start.
      return ++progress.idle_polls > 1;
    } else if (now >= progress.next_request) {
      transport_.RequestMajorCompaction(region);
      progress.next_request = now + kRepeatPause;
    }
    return false;
  }

  Cluster& cluster_;
  Transport& transport_;
  std::map<std::string, Progress> regions_;
  std::set<std::string> done_;
  Duration last_work_{};
};

}  // namespace

void CompactTable(Cluster& cluster, const std::string& table) {
  Compaction(cluster).Run(table, [](const Region& /*region*/) { return true; });
}

bool SplitTable(Cluster& cluster, const std::string& table, const std::string& key) {
  RefuseSystemTable(table);
  CheckSplitKey(table, key);
  Transport& transport = cluster.transport();
  const auto holder = [&] { return Region(cluster.CurrentRegions(table)->Holding(key)); };
  if (holder().keys.start == key) return false;
  const auto can_split = [&] {
    return WithRetries(transport, Stage::kStarting,
                       [&] { return transport.DescribeFiles(holder()).can_split; });
  };
  if (!can_split()) {
    // It still has the files of the region that it was split from.
    Compaction(cluster).Run(table, [&](const Region& region) { return region.keys.Contains(key); });
    const Duration deadline = transport.TimeWaited() + kArchivingTime;
    while (!can_split() && transport.TimeWaited() < deadline) {
      transport.SleepUntil(transport.TimeWaited() + kPollPause);
    }
  }
  transport.master().SplitRegion(holder(), key);
  if (holder().keys.start == key) return true;
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              fmt::format("HBase did not split table \"{}\"", table),
              "The master ended the procedure without a new region.",
              "Check that splits are switched on, and that no snapshot is being taken.");
}

}  // namespace hbase_fdw
