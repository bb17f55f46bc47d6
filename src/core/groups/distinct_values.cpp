#include "core/groups/distinct_values.h"

#include <bit>

namespace hbase_fdw {

void DistinctValues::Finish() {
  CountWaiting();
  seen_.Clear();
  while (spill_.NextPartition()) {
    while (const RecordBatch* values = spill_.Read()) Count(*values);
    seen_.Clear();
  }
}

void DistinctValues::CountWaiting() {
  Count(waiting_);
  waiting_.Clear();
}

void DistinctValues::Count(const RecordBatch& values) {
  seen_.FindAll(values, [&](Record value, RecordTable::Place found) {
    if (found == RecordTable::kNoRoom) {
      spill_.Write(value, seen_.Hash(value.key()));
      return;
    }
    Word& seen = *seen_.At(found);
    const Word fresh = value.words().back() & ~seen;
    // Without an instruction for it, counting bits is a call.
    *groups_.At(value.key().front() >> kHalfWordBits) +=
        (fresh & (fresh - 1)) == 0 ? Word{fresh != 0} : std::popcount(fresh);
    seen |= fresh;
  });
}

}  // namespace hbase_fdw
