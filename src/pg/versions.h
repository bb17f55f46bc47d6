// What differs between PostgreSQL's versions.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <storage/latch.h>
#include <utils/wait_event.h>
}

namespace hbase_fdw {

// The caller frees it.
inline WaitEventSet* NewWaitEventSet(int capacity) noexcept {
#if PG_VERSION_NUM >= 170000
  return CreateWaitEventSet(nullptr, capacity);
#else
  return CreateWaitEventSet(CurrentMemoryContext, capacity);
#endif
}

inline uint32 WaitEventOfHBase() noexcept {
#if PG_VERSION_NUM >= 170000
  static uint32 event = 0;
  if (event == 0) event = WaitEventExtensionNew("HBase");
  return event;
#else
  return PG_WAIT_EXTENSION;
#endif
}

}  // namespace hbase_fdw
