// What every request to the Endpoint starts from.
#pragma once

#include "plan.pb.h"

namespace hbase_fdw {

// As it is, it only asks whether the Endpoint is there.
inline plan::PageRequest NewPageRequest() {
  plan::PageRequest request;
  request.set_protocol_version(plan::PROTOCOL_VERSION_CURRENT);
  return request;
}

}  // namespace hbase_fdw
