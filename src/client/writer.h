// Writes batches of rows, to all their region servers at once, while the caller makes the next.
//
// Of two writes to one version of a cell, the later wins. A row over HBase's limits is refused
// before any of its batch is sent. After any other exception, some of the rows may have been
// written. The writer is then of no more use.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/cluster.h"
#include "client/row_write.h"

namespace hbase_fdw {

class Writer {
 public:
  Writer(std::shared_ptr<Cluster> cluster, std::string table);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  // Leaves the calls in flight to the cluster, unless it was a wait for them that failed.
  ~Writer();

  // Returns when there is room for another batch. This one may still fail later.
  void Write(std::vector<RowWrite> rows);
  // For rows with conditions. Waits for them, and returns for each whether it was written.
  std::vector<bool> WriteIf(std::vector<RowWrite> rows);
  // Returns once every row is acknowledged, and no tombstone could hide a later Put.
  void Finish();

  [[nodiscard]] uint64_t rows_written() const { return rows_written_; }
  [[nodiscard]] bool MayHaveWrittenMore() const;

 private:
  using Rows = std::vector<const RowWrite*>;
  using Server = std::optional<Address>;

  struct Request {
    std::vector<RegionWrites> writes;
    size_t rows = 0;
    size_t bytes = 0;
    std::optional<WriteCalls::iterator> call;

    [[nodiscard]] const Server& server() const { return writes.front().region->server; }
  };

  // It is sent in rounds. Each sends the unwritten rows once, by one region map.
  struct Batch {
    std::vector<RowWrite> rows;  // unless conditional, in key order and one for each key
    size_t bytes = 0;
    Rows unwritten;  // and in no request
    Retry retry;
    std::shared_ptr<const RegionMap> map;
    std::list<Request> requests;
    std::optional<CallError> failure;
    unsigned halvings = 0;  // of the size of its requests
    bool deletes = false;
    bool is_in_doubt = false;
    std::optional<Duration> end;  // once all its rows are written
  };

  void Enqueue(std::vector<RowWrite> rows);
  template <class Condition>
  void WorkUntil(Condition condition);
  Duration Work();
  void BeginRound(Batch& batch);
  void EndRound(Batch& batch);
  void Start(Request& request);
  bool Collect(Batch& batch, Request& request);
  void Count(Batch& batch, const Rows& rows, const WriteOutcome& outcome);
  void PrepareRetry(Batch& batch, const Rows& rows, const CallError& failure);
  [[nodiscard]] bool HasRoom() const;

  std::shared_ptr<Cluster> cluster_;
  std::string table_;
  Stage stage_ = Stage::kStarting;
  Duration last_progress_{};
  std::list<Batch> batches_;  // no two of them share a key
  WriteCalls calls_;
  std::map<Server, size_t> calls_by_server_;
  bool is_working_ = false;
  std::vector<bool> conditions_held_;
  uint64_t rows_written_ = 0;
  size_t rows_in_flight_ = 0;
};

}  // namespace hbase_fdw
