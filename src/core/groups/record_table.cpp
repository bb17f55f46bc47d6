#include "core/groups/record_table.h"

#include <limits>
#include <memory>
#include <utility>

namespace hbase_fdw {
namespace {

constexpr size_t kFirstBuckets = 16;
constexpr size_t kMaxKeysPerBucket = 5;
constexpr size_t kMaxEntryWords = std::numeric_limits<RecordTable::Place>::max() / 2;

}  // namespace

RecordTable::Place RecordTable::FindOrAdd(Words key, uint32_t hash) {
  for (Bucket* bucket = BucketOf(hash);; bucket = After(bucket)) {
    for (Word matches = bucket->Matches(hash); matches != 0; matches &= matches - 1) {
      const Slot slot = bucket->slots[std::countr_zero(matches) / 8];
      if (slot.hash == hash && HasKey(slot.place, key)) {
        return static_cast<Place>(slot.place + key.size());
      }
    }
    if (bucket->size() < Bucket::kSlots) return Add(key, hash, *bucket);
  }
}

inline RecordTable::Place RecordTable::Add(Words key, uint32_t hash, Bucket& bucket) {
  const size_t payload = end_ + key.size();
  const size_t end = payload + payload_words_;
  const size_t buckets = bucket_count_ * (count_ < bucket_count_ * kMaxKeysPerBucket ? 1 : 2);
  // The first key is taken whatever the limit, or no pass would get any further.
  is_full_ = is_full_ || (count_ > 0 && !Fits(buckets, end));
  if (is_full_) return kNoRoom;

  if (end > entries_.size()) {
    entries_.Grow(std::max(end, std::min(2 * end, max_bytes_ / sizeof(Word))));
  }
  Word* entry = At(end_);
  for (size_t i = 0; i < end - end_; ++i) entry[i] = i < key.size() ? key[i] : 0;
  bucket.Add({hash, end_});
  last_word_ = static_cast<Place>(end - end_ - 1);
  end_ = static_cast<Place>(end);
  ++count_;
  if (buckets != bucket_count_) Rehash(buckets);
  return static_cast<Place>(payload);
}

bool RecordTable::Fits(size_t buckets, size_t entry_words) const {
  return entry_words <= kMaxEntryWords &&
         (buckets * sizeof(Bucket)) + (entry_words * sizeof(Word)) + other_bytes_ <= max_bytes_;
}

// Buckets go by the top of the hash, so this reads and writes them in order.
void RecordTable::Rehash(size_t buckets) {
  WordArray fresh;
  size_t bytes = (buckets + 1) * sizeof(Bucket);
  fresh.Grow(bytes / sizeof(Word));
  void* first = fresh.data();
  std::align(sizeof(Bucket), buckets * sizeof(Bucket), first, bytes);

  const std::span<const Bucket> old(buckets_, bucket_count_);
  buckets_ = static_cast<Bucket*>(first);
  bucket_count_ = buckets;
  bucket_shift_ = std::countl_zero(static_cast<uint32_t>(buckets - 1));
  std::uninitialized_value_construct_n(buckets_, buckets);
  for (const Bucket& source : old) {
    for (const Slot slot : std::span(source.slots).first(source.size())) {
      Bucket* bucket = BucketOf(slot.hash);
      while (bucket->size() == Bucket::kSlots) bucket = After(bucket);
      bucket->Add(slot);
    }
  }
  bucket_memory_ = std::move(fresh);
}

void RecordTable::Clear() {
  bucket_count_ = 0;
  Rehash(kFirstBuckets);
  entries_ = {};
  end_ = kFirst;
  last_word_ = 0;
  count_ = other_bytes_ = 0;
  is_full_ = false;
  seed_ = Mix(seed_ + 1);
}

}  // namespace hbase_fdw
