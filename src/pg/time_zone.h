// Time zones as tables of offsets, since Java's own rules differ from PostgreSQL's.
// The tables last as long as the backend.
#pragma once

#include "core/value.h"
#include "plan.pb.h"

namespace hbase_fdw {

const plan::TimeZone& SessionTimeZone();

// The zone that AT TIME ZONE takes a text or an interval to mean. Null if it would raise an error,
// or if no table can stand for the zone.
const plan::TimeZone* FindTimeZone(const Value& name);

}  // namespace hbase_fdw
