// The session's time zone as a table of offsets, since Java's own rules differ from PostgreSQL's.
#pragma once

#include "plan.pb.h"

namespace hbase_fdw {

const plan::TimeZone& SessionTimeZone();

}  // namespace hbase_fdw
