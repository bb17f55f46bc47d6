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
  seen_.FindAll(values, [&](Record value, RecordTable::Found found) {
    if (found.is_new) {
      ++*groups_.At(value.key().front() >> kHalfWordBits);
    } else if (found.payload == RecordTable::kNoRoom) {
      spill_.Write(value, seen_.Hash(value.key()));
    }
  });
}

}  // namespace hbase_fdw
