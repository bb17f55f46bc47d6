// Lets the client wait inside a PostgreSQL backend, where a cancel ends any wait at once.
#pragma once

#include "client/host_process.h"

namespace hbase_fdw {

HostProcess& BackendProcess();

}  // namespace hbase_fdw
