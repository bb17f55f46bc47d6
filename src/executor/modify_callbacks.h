// The callbacks for INSERT, COPY FROM, UPDATE, DELETE and TRUNCATE.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace hbase_fdw {

void AddModifyCallbacks(FdwRoutine& routine) noexcept;

}  // namespace hbase_fdw
