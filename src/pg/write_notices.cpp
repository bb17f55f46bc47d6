#include "pg/write_notices.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "client/bytes.h"
#include "pg/guard.h"

extern "C" {
#include <access/xact.h>
}

namespace hbase_fdw {
namespace {

// For each table, the nesting levels of the open subtransactions that have written to it.
std::map<std::string, std::set<int>> written_tables;
std::vector<const WriteProgress*> live_progress;

void WarnOfWrites(const std::string& table) noexcept {
  ereport(WARNING, errmsg("rolling back does not undo writes to HBase table \"%s\"", table.c_str()),
          errdetail("HBase has no transactions."));
}

// The subtransaction at this level has ended. It allocates nothing.
void EndLevel(int depth, bool is_committed) noexcept {
  for (auto& [table, depths] : written_tables) {
    auto level = depths.extract(depth);
    if (!level) continue;
    if (is_committed) {
      level.value() = depth - 1;
      if (depth > 1) depths.insert(std::move(level));
      continue;
    }
    level = {};
    WarnOfWrites(table);
  }
  std::erase_if(written_tables, [](const auto& entry) { return entry.second.empty(); });
}

void NoteTransactionEnd(XactEvent event, void* /*unused*/) noexcept {
  if (event == XACT_EVENT_ABORT || event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE) {
    EndLevel(1, event != XACT_EVENT_ABORT);
  }
}

void OnSubtransaction(SubXactEvent event, SubTransactionId /*own*/, SubTransactionId /*parent*/,
                      void* /*unused*/) noexcept {
  if (event == SUBXACT_EVENT_ABORT_SUB) {
    // An EXCEPTION block swallows the error, whose context would have told of these.
    for (const WriteProgress* progress : live_progress) progress->WarnIfCutShort();
  }
  if (event == SUBXACT_EVENT_ABORT_SUB || event == SUBXACT_EVENT_COMMIT_SUB) {
    EndLevel(GetCurrentTransactionNestLevel(), event == SUBXACT_EVENT_COMMIT_SUB);
  }
}

// Returns the current nesting level.
int WatchTransaction() {
  static bool is_registered = false;
  return CallPostgres([]() noexcept {
    if (!is_registered) {
      RegisterXactCallback(NoteTransactionEnd, nullptr);
      RegisterSubXactCallback(OnSubtransaction, nullptr);
      is_registered = true;
    }
    return GetCurrentTransactionNestLevel();
  });
}

}  // namespace

void WarnOnRollback(const std::string& table) {
  const int depth = WatchTransaction();
  written_tables[Printable(table)].insert(depth);
}

WriteProgress::WriteProgress(const std::string& table, const Writer& writer)
    : table_(table), shown_table_(Printable(table)), writer_(writer), depth_(WatchTransaction()) {
  live_progress.push_back(this);
}

WriteProgress::~WriteProgress() { std::erase(live_progress, this); }

// An error may come from any part of the statement, between calls to the wrapper. So the callback
// goes to the bottom of the stack, where it is in nobody's way and need never be removed.
void WriteProgress::Arm() noexcept {
  static ErrorContextCallback callback{nullptr, Describe, nullptr};
  ErrorContextCallback** link = &error_context_stack;
  while (*link != nullptr && *link != &callback) link = &(*link)->previous;
  *link = &callback;
}

void WriteProgress::HandOver() {
  if (writer_.rows_written() > handed_over_) WarnOnRollback(table_);
  handed_over_ = writer_.rows_written();
}

void WriteProgress::WarnIfCutShort() const noexcept {
  if (depth_ == GetCurrentTransactionNestLevel() && writer_.rows_written() > handed_over_) {
    WarnOfWrites(shown_table_);
  }
}

void WriteProgress::Describe(void* /*unused*/) noexcept {
  const int category = ERRCODE_TO_CATEGORY(geterrcode());
  if (category == ERRCODE_SUCCESSFUL_COMPLETION || category == ERRCODE_WARNING) return;
  for (const WriteProgress* progress : live_progress) {
    const unsigned long long rows = progress->writer_.rows_written() - progress->handed_over_;
    const bool is_unsure = progress->writer_.MayHaveWrittenMore();
    if (rows == 0 && !is_unsure) continue;
    errcontext("%llu %s already written to HBase table \"%s\"%s", rows,
               rows == 1 ? "row was" : "rows were", progress->shown_table_.c_str(),
               is_unsure ? ", and more may have been" : "");
  }
}

}  // namespace hbase_fdw
