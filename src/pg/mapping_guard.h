// Runs before a server or a user mapping is altered or dropped.
//
// A validator sees only the options that remain. But what a superuser has put in a mapping must
// neither be taken out by anyone else, nor be pointed at another cluster.
#pragma once

#include "pg/postgres.h"

namespace hbase_fdw {

void GuardMappings(const Node* statement) noexcept;

}  // namespace hbase_fdw
