// What one statement writes to one foreign table, in one way: its inserts, or its changes.
//
// Each page of a scan is a new snapshot. So while the statement may be reading the same HBase
// table, its writes wait. They are finished before its AFTER triggers fire.
#pragma once

#include <memory>

#include "client/writer.h"
#include "pg/table_mapping.h"
#include "pg/write_notices.h"

extern "C" {
#include <executor/execdesc.h>
}

namespace hbase_fdw {

// Wide rows end a batch before `batch_size` does.
inline constexpr size_t kMaxBatchBytes = 8 << 20;

// A foreign table and the means of writing to it.
struct WriteTarget {
  WriteTarget(EState* estate, ResultRelInfo* relation);

  TableMapping table;
  std::shared_ptr<Cluster> cluster;
  Writer writer;
  WriteProgress progress;
};

// For a write that was counted, and then found its row changed.
Error ConcurrentChange(const TableMapping& table);

class TableWrites {
 public:
  TableWrites(const TableWrites&) = delete;
  TableWrites& operator=(const TableWrites&) = delete;
  virtual ~TableWrites();

  // Returns once HBase has acknowledged every row so far.
  void Finish();

  static void InstallHook() noexcept;

 protected:
  TableWrites(EState* estate, ResultRelInfo* relation);

  // Gives the writer all that was waiting.
  virtual void Flush() = 0;

  // Whether rows that it counted as deleted or moved are still in HBase.
  [[nodiscard]] virtual bool WaitsToFreeKeys() const { return false; }
  // Likewise, for all that the statement does to this HBase table.
  [[nodiscard]] bool AreKeysAboutToBeFreed() const;

  // Encoding leaves garbage, so `work` runs in memory that is freed when it returns.
  template <class F>
  void InScratchMemory(F work) {
    MemoryContext caller = EnterScratchMemory();
    work();
    LeaveScratchMemory(caller);
  }

  [[nodiscard]] EState* estate() const { return estate_; }
  [[nodiscard]] WriteTarget& target() { return target_; }
  [[nodiscard]] const TableMapping& table() const { return target_.table; }

 private:
  static void BeforeAfterTriggers(QueryDesc* query) noexcept;
  MemoryContext EnterScratchMemory();
  void LeaveScratchMemory(MemoryContext caller);

  EState* estate_;
  WriteTarget target_;
  MemoryContext scratch_;
};

}  // namespace hbase_fdw
