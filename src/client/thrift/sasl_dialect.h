// How Thrift carries SASL's tokens.
#pragma once

#include "client/net/sasl.h"

namespace hbase_fdw::thrift {

extern const net::SaslDialect kSaslDialect;

}  // namespace hbase_fdw::thrift
