#include "core/groups/word_array.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>
#include <tuple>

namespace hbase_fdw {
namespace {

// With small pages, faults and misses of the TLB would take more time than the table's own work.
void PreferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePageBytes = 2U << 20U;
  if (bytes < kHugePageBytes) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(memory) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<char*>(memory) - into_page, into_page + bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

void WordArray::Grow(size_t size) {
  // Unlike a vector, realloc moves a large block without copying it.
  void* grown = std::realloc(words_.get(), size * sizeof(Word));
  if (grown == nullptr) throw std::bad_alloc();
  std::ignore = words_.release();
  words_.reset(static_cast<Word*>(grown));
  size_ = size;
  PreferHugePages(grown, size * sizeof(Word));
}

}  // namespace hbase_fdw
