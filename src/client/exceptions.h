// What HBase's exceptions mean: whether to try again, and what to tell the user.
#pragma once

#include <string>

#include "client/address.h"
#include "client/call_error.h"
#include "client/region_map.h"
#include "hbase.pb.h"

namespace hbase_fdw {

// Who was asked, and about what.
struct CallSubject {
  Address server;
  std::string table;  // may be empty
};

inline CallSubject SubjectOf(const Region& region) {
  return {region.server.value_or(Address()), region.table};
}

CallError TranslateException(const wire::Exception& exception, const CallSubject& subject);

}  // namespace hbase_fdw
