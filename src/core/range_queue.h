// Key ranges that are yet to be read, in the order of reading.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "client/key_range.h"

namespace hbase_fdw {

// Work is only ever moved from one queue to another, so every key stays in exactly one.
//
// A "cut" is a point between keys: those less than it lie on one side, and the rest on the other.
class RangeQueue {
 public:
  // The ranges are ascending and disjoint. Those too long to hold a row key are left out.
  RangeQueue(std::vector<KeyRange> ranges, bool reversed);

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] bool reversed() const { return reversed_; }
  [[nodiscard]] const KeyRange& front() const { return ranges_.front(); }
  [[nodiscard]] const std::deque<KeyRange>& ranges() const { return ranges_; }

  // Each removes a part from the front, and returns it.
  RangeQueue TakeFirst(size_t count);
  RangeQueue TakeUpTo(std::string_view cut);
  // `keys` holds the first key to be read.
  RangeQueue TakeWithin(const KeyRange& keys);

  // Whether reading up to `cut` covers something, and stays within the queue's span.
  [[nodiscard]] bool IsProgress(std::string_view cut) const;

  // The cuts that have `key` as the next key to read, and as the last one read.
  [[nodiscard]] std::string CutBefore(std::string_view key) const;
  [[nodiscard]] std::string CutAfter(std::string_view key) const;

 private:
  explicit RangeQueue(bool reversed) : reversed_(reversed) {}

  std::deque<KeyRange> ranges_;
  bool reversed_;
};

}  // namespace hbase_fdw
