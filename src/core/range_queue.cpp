#include "core/range_queue.h"

#include <utility>

#include "client/bytes.h"

namespace hbase_fdw {
namespace {

// No row key lies between a longest key and anything that extends it.
void Shorten(std::string& cut) {
  if (cut.size() <= kMaxRowKeyBytes) return;
  cut.resize(kMaxRowKeyBytes);
  cut += '\0';
}

bool IsAllBelow(const KeyRange& range, std::string_view cut) {
  return !range.stop.empty() && range.stop <= cut;
}

}  // namespace

RangeQueue::RangeQueue(std::vector<KeyRange> ranges, bool reversed) : reversed_(reversed) {
  for (KeyRange& range : ranges) {
    Shorten(range.start);
    Shorten(range.stop);
    if (!range.IsEmpty())
      ranges_.insert(reversed ? ranges_.begin() : ranges_.end(), std::move(range));
  }
}

RangeQueue RangeQueue::TakeFirst(size_t count) {
  RangeQueue taken(reversed_);
  while (!ranges_.empty() && taken.ranges_.size() < count) {
    taken.ranges_.push_back(std::move(ranges_.front()));
    ranges_.pop_front();
  }
  return taken;
}

RangeQueue RangeQueue::TakeUpTo(std::string_view cut) {
  size_t whole = 0;
  for (const KeyRange& range : ranges_) {
    if (reversed_ ? range.start < cut : !IsAllBelow(range, cut)) break;
    ++whole;
  }
  RangeQueue taken = TakeFirst(whole);
  if (ranges_.empty() || front().start >= cut || IsAllBelow(front(), cut)) return taken;

  KeyRange passed{front().start, std::string(cut)};
  KeyRange ahead{std::string(cut), front().stop};
  if (reversed_) std::swap(passed, ahead);
  taken.ranges_.push_back(std::move(passed));
  ranges_.front() = std::move(ahead);
  return taken;
}

RangeQueue RangeQueue::TakeWithin(const KeyRange& keys) {
  if (reversed_) return TakeUpTo(keys.start);
  return keys.stop.empty() ? TakeFirst(ranges_.size()) : TakeUpTo(keys.stop);
}

bool RangeQueue::IsProgress(std::string_view cut) const {
  const KeyRange& last = ranges_.back();
  if (reversed_) return !IsAllBelow(front(), cut) && cut >= last.start;
  return cut > front().start && (last.stop.empty() || cut <= last.stop);
}

std::string RangeQueue::CutBefore(std::string_view key) const {
  return reversed_ ? KeyAfter(key) : std::string(key);
}

std::string RangeQueue::CutAfter(std::string_view key) const {
  return reversed_ ? std::string(key) : KeyAfter(key);
}

}  // namespace hbase_fdw
