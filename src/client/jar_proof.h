// Proves that the coprocessor's jar loads on every region server, before a table is made to name
// it.
//
// A region whose coprocessor fails to load aborts its server, moves on, and aborts the next. The
// master's own check does not prevent this: it neither starts the class nor sees the servers'
// files.
#pragma once

#include <functional>
#include <string>

#include "client/cluster.h"

namespace hbase_fdw {

// Runs `change` once the proof is made, and throws if it cannot be. The proof may need a scratch
// table, in the namespace of `table`.
void WithProvenJar(Cluster& cluster, const std::string& jar, const std::string& table,
                   const std::function<void()>& change);

}  // namespace hbase_fdw
