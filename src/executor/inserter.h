// Writes the rows of an INSERT or a COPY FROM, in batches.
//
// Each page of a scan is a new snapshot. So if the statement may read the same HBase table,
// rows wait in a tuplestore until the statement has done reading.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "client/writer.h"
#include "executor/row_encoder.h"

extern "C" {
#include <executor/execdesc.h>
}

namespace hbase_fdw {

class Inserter {
 public:
  Inserter(const ModifyTableState* statement, const ResultRelInfo* target);
  Inserter(const Inserter&) = delete;
  Inserter& operator=(const Inserter&) = delete;
  ~Inserter();

  void Insert(TupleTableSlot* slot);
  // Returns once HBase has acknowledged every row so far.
  void Finish();

  // Has each statement finish its writes before its AFTER triggers fire.
  static void InstallHook() noexcept;

 private:
  static void BeforeAfterTriggers(QueryDesc* query) noexcept;

  void Add(TupleTableSlot* slot);
  void Send();

  EState* estate_;
  TupleDesc columns_;
  TableMapping table_;
  RowEncoder encoder_;
  std::shared_ptr<Cluster> cluster_;
  Writer writer_;
  size_t batch_size_;
  std::vector<RowWrite> batch_;
  size_t batch_bytes_ = 0;
  Tuplestorestate* spool_ = nullptr;
};

}  // namespace hbase_fdw
