// Tells the user of writes that stay in HBase, though their statement or transaction did not.
#pragma once

#include <cstdint>
#include <string>

#include "client/writer.h"

namespace hbase_fdw {

// Has a WARNING name the table if the current transaction or savepoint is rolled back.
void WarnOnRollback(const std::string& table);

// While it lives, any error says in its context how far a writer had got.
class WriteProgress {
 public:
  WriteProgress(const std::string& table, const Writer& writer);
  WriteProgress(const WriteProgress&) = delete;
  WriteProgress& operator=(const WriteProgress&) = delete;
  ~WriteProgress();

  // Call it before writing: PostgreSQL drops the callback when an outer one ends.
  static void Arm() noexcept;
  // The statement has done its writes so far, so they are now the transaction's.
  void HandOver();
  // For when a subtransaction is rolled back.
  void WarnIfCutShort() const noexcept;

 private:
  static void Describe(void* unused) noexcept;

  std::string table_;
  std::string shown_table_;
  const Writer& writer_;
  int depth_;  // of its statement's subtransaction
  uint64_t handed_over_ = 0;
};

}  // namespace hbase_fdw
