// Memory for a hash table, which may be large and is read at random.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "core/groups/records.h"

namespace hbase_fdw {

class WordArray {
 public:
  // Keeps the words that it has. New ones hold anything, and take no memory until they are written.
  void Grow(size_t size);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] Word* data() const { return words_.get(); }

 private:
  struct Free {
    void operator()(Word* words) const { std::free(words); }
  };

  std::unique_ptr<Word, Free> words_;
  size_t size_ = 0;
};

}  // namespace hbase_fdw
