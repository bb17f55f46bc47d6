// What the region-level logic needs from a way of talking to HBase.
//
// A transport makes single attempts, and reports their failure as a CallError. Calls advance only
// inside Wait(), all of them together, whoever started them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "client/call.h"
#include "client/call_error.h"
#include "client/cell_selection.h"
#include "client/cluster_options.h"
#include "client/key_range.h"
#include "client/master.h"
#include "client/net/network.h"
#include "client/region_map.h"
#include "client/row_page.h"
#include "client/row_write.h"

namespace hbase_fdw {

struct ScanOptions {
  KeyRange range;  // within the region
  bool reversed = false;
  CellSelection cells;
  uint32_t max_rows = 0;
  uint64_t max_bytes = 0;         // exceeded by as much as it takes to finish a row
  size_t expected_row_bytes = 0;  // if known; a gateway can limit only the number of rows
  bool cache_blocks = true;
  bool counts_rows = false;  // give rows_examined if possible, since the filter drops rows
  // A row larger than a page may come in pieces. The filter must not judge whole rows.
  bool splits_rows = false;
  // To go on within such a row, which is then the whole range. Without its scanner, the row is read
  // from its start again.
  std::optional<CellPlace> after;
  std::optional<OpenScanner> scanner;
  // While a page takes several replies, it is called with each one's first cell. It may throw, or
  // drop some of the new cells, but must leave one of each row.
  std::function<void(RowPage&, size_t)> on_more_cells;
};

// A row with a condition has one of these to itself.
struct RegionWrites {
  const Region* region;
  std::vector<const RowWrite*> rows;
};

struct WriteOutcome {
  std::optional<CallError> failure;  // of any of the rows
  bool condition_held = true;
};

// One for each RegionWrites.
using WriteOutcomes = std::vector<WriteOutcome>;

struct Increment {
  std::string key;
  std::string family;
  std::string qualifier;
  int64_t amount = 0;
  uint64_t nonce = 0;  // by which a server knows a repeated request
};

struct RegionFiles {
  size_t count = 0;
  uint64_t last_major_compaction = 0;  // by the server's clock
  bool is_compacting = false;
  bool can_split = false;
};

struct OpenConnection {
  Address server;
  std::string_view service;
  size_t calls;
  bool uses_tls;
  std::optional<Protection> protection;  // under Kerberos
};

enum class Pause : uint8_t { kBetweenStatements, kBetweenTransactions };

class Transport {
 public:
  Transport(ClusterOptions options, HostProcess& host) : network_(std::move(options), host) {}
  virtual ~Transport() = default;

  [[nodiscard]] const ClusterOptions& options() const { return network_.options(); }

  // As in EventLoop.
  [[nodiscard]] Duration TimeWaited() const { return network_.TimeWaited(); }
  void Wait(Duration limit) { network_.Wait(limit); }
  [[nodiscard]] bool IsSending() const { return network_.IsSending(); }
  void WaitToSend() { network_.WaitToSend(options().call_timeout); }

  [[nodiscard]] virtual std::vector<OpenConnection> Connections() const = 0;
  // No call is expected for a while. Closes the idle connections that cost a server much.
  virtual void Rest(Pause /*pause*/) noexcept {}

  // Ends well if a server, a gateway or a member of the quorum answers within connect_timeout.
  virtual CallPointer<std::monostate> StartPing(const Address& server) = 0;

  // Waits for the answer. Throws if the table is missing or disabled.
  virtual std::vector<Region> ListRegions(const std::string& table) = 0;

  // From a serialized plan::PageRequest to a serialized plan::Page.
  virtual CallPointer<std::string> StartEndpointCall(const Region& region, std::string request) = 0;
  // Both cover at least one row, piece of a row or key, however large it is or long that takes.
  virtual CallPointer<RowPage> StartScan(const Region& region, ScanOptions options) = 0;
  virtual CallPointer<RowPage> StartLookup(const Region& region, std::vector<std::string> keys,
                                           const CellSelection& cells) = 0;
  // The regions are of one table and on one server.
  virtual CallPointer<WriteOutcomes> StartWrites(std::span<const RegionWrites> writes) = 0;
  // Gives the counter's new value.
  virtual CallPointer<int64_t> StartIncrement(const Region& region, const Increment& increment) = 0;

  // These wait for the server's answer. A compaction only joins its queue.
  virtual void RequestMajorCompaction(const Region& region) = 0;
  virtual RegionFiles DescribeFiles(const Region& region) = 0;

  virtual Master& master() = 0;

  // Calls have deadlines of their own, so this wait ends.
  void WaitForCalls() { Wait(options().call_timeout); }

  template <class T>
  T Await(Call<T>& call) {
    while (true) {
      if (std::optional<T> result = call.Poll()) return std::move(*result);
      WaitForCalls();
    }
  }

  void SleepUntil(Duration time) {
    while (TimeWaited() < time) Wait(time - TimeWaited());
  }

 protected:
  net::Network& network() { return network_; }

 private:
  net::Network network_;
};

}  // namespace hbase_fdw
