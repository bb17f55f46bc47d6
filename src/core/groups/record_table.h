// Finds an entry by a record's key, within a limit of memory.
//
// An entry is the key, and then a fixed number of words for the caller. Once a key has been turned
// away, so is every new one until Clear(): a key's records all find its entry, or none does.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/groups/records.h"
#include "core/groups/word_array.h"

namespace hbase_fdw {

class RecordTable {
 public:
  // Of a word among the entries, which lie end to end from kFirst.
  using Place = uint32_t;
  static constexpr Place kNoRoom = 0;
  static constexpr Place kFirst = 1;

  RecordTable(size_t payload_words, size_t max_bytes)
      : payload_words_(payload_words), max_bytes_(max_bytes) {
    Clear();
  }

  // Adds the keys for which there is room, with a payload of zeros. Calls visit(record, place) for
  // each record in turn, with the place of its payload or kNoRoom.
  template <class F>
  void FindAll(const RecordBatch& records, F visit) {
    // A large table is not in the processor's cache, so each step is taken for all the records, and
    // fetches what the next will need.
    size_t count = 0;
    if (probes_.size() < records.words().size()) probes_.resize(records.words().size());
    for (const Record record : records) {
      const auto hash = static_cast<uint32_t>(Hash(record.key()) >> kHalfWordBits);
      probes_[count++].hash = hash;
      __builtin_prefetch(BucketOf(hash));
    }
    for (Probe& probe : std::span(probes_).first(count)) {
      probe.guess = Guess(probe.hash);
      __builtin_prefetch(At(probe.guess));
      __builtin_prefetch(At(probe.guess + last_word_));
    }
    const Probe* probe = probes_.data();
    for (const Record record : records) {
      const Words key = record.key();
      visit(record, probe->guess != kNoRoom && HasKey(probe->guess, key)
                        ? static_cast<Place>(probe->guess + key.size())
                        : FindOrAdd(key, probe->hash));
      ++probe;
    }
  }

  // The table goes by its upper half alone. Clear() changes the function.
  [[nodiscard]] uint64_t Hash(Words key) const {
    uint64_t hash = seed_;
    for (const Word word : key) hash = Mix(hash ^ word);
    return Mix(hash);
  }

  // Valid until a key is added.
  [[nodiscard]] Word* At(Place place) const { return entries_.data() + place; }
  [[nodiscard]] Place end() const { return end_; }

  // Counts against the limit what the entries hold elsewhere.
  void set_other_bytes(size_t bytes) { other_bytes_ = bytes; }
  [[nodiscard]] bool IsWithinLimit() const { return Fits(bucket_count_, end_); }

  void Clear();

 private:
  struct Slot {
    uint32_t hash;
    Place place;
  };
  // One cache line. When it is full, keys go to the next.
  struct Bucket {
    static constexpr unsigned kSlots = 7;
    static constexpr Word kOnes = 0x01'0101'0101'0101;

    // A byte for each slot, which is 0 if it is free, and then a byte that counts those in use.
    Word tags;
    std::array<Slot, kSlots> slots;

    static Word TagOf(uint32_t hash) { return (hash & 0x7FU) | 0x80U; }
    [[nodiscard]] unsigned size() const { return tags >> (8 * kSlots); }
    // A bit in the byte of each slot that has the hash's tag, and perhaps of other slots in use.
    [[nodiscard]] Word Matches(uint32_t hash) const {
      const Word differences = tags ^ (TagOf(hash) * kOnes);
      return (differences - kOnes) & ~differences & (0x80 * kOnes);
    }
    void Add(Slot slot) {
      slots[size()] = slot;
      tags += (TagOf(slot.hash) << (8 * size())) + (Word{1} << (8 * kSlots));
    }
  };
  struct Probe {
    uint32_t hash;
    Place guess;
  };

  static uint64_t Mix(uint64_t value) {
    const __uint128_t product = static_cast<__uint128_t>(value) * 0x9E3779B97F4A7C15U;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64U);
  }

  [[nodiscard]] Bucket* BucketOf(uint32_t hash) const { return buckets_ + (hash >> bucket_shift_); }
  [[nodiscard]] Bucket* After(Bucket* bucket) const {
    return bucket + 1 == buckets_ + bucket_count_ ? buckets_ : bucket + 1;
  }
  // The place of the first entry that the hash's tag points to, or kNoRoom. It does not branch.
  [[nodiscard]] Place Guess(uint32_t hash) const {
    const Bucket& bucket = *BucketOf(hash);
    const Word matches = bucket.Matches(hash);
    const Place place = bucket.slots[std::countr_zero(matches | Word{1} << 55U) / 8].place;
    return place & -static_cast<Place>(matches != 0);
  }
  // Not memcmp, which may read past the first difference, and so past a shorter key.
  [[nodiscard]] bool HasKey(Place place, Words key) const {
    return std::mismatch(key.begin(), key.end(), At(place)).first == key.end();
  }

  Place FindOrAdd(Words key, uint32_t hash);
  Place Add(Words key, uint32_t hash, Bucket& bucket);
  [[nodiscard]] bool Fits(size_t buckets, size_t entry_words) const;
  void Rehash(size_t buckets);

  size_t payload_words_;
  size_t max_bytes_;
  size_t other_bytes_ = 0;
  uint64_t seed_ = 0;
  WordArray bucket_memory_;
  Bucket* buckets_ = nullptr;
  size_t bucket_count_ = 0;
  unsigned bucket_shift_ = 0;
  WordArray entries_;
  Place end_ = kFirst;
  Place last_word_ = 0;  // of the newest entry, from its first
  size_t count_ = 0;
  bool is_full_ = false;
  std::vector<Probe> probes_;
};

}  // namespace hbase_fdw
