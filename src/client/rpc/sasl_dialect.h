// How HBase's RPC carries SASL's tokens.
#pragma once

#include "client/net/sasl.h"

namespace hbase_fdw::rpc {

extern const net::SaslDialect kSaslDialect;

}  // namespace hbase_fdw::rpc
