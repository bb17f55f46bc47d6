#include "core/groups/distinct_values.h"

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
    const Word bit = value.words().back();
    *groups_.At(value.key().front() >> kHalfWordBits) += (seen & bit) == 0 ? 1 : 0;
    seen |= bit;
  });
}

}  // namespace hbase_fdw
