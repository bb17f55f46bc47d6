// Hides the settings that PostgreSQL's input and output functions read, so that stored text means
// the same to every session.
#pragma once

#include "pg/guard.h"
#include "pg/versions.h"

extern "C" {
#include <pgtime.h>
#include <utils/float.h>
}

namespace hbase_fdw {

// For as long as it lives.
class NeutralSession {
 public:
  // Null is UTC.
  explicit NeutralSession(pg_tz* zone = nullptr) {
    static pg_tz* const kUtc = CallPostgres([]() noexcept { return pg_tzset("GMT"); });
    SetSessionZone(zone != nullptr ? zone : kUtc);
    DateStyle = USE_ISO_DATES;
    DateOrder = DATEORDER_MDY;
    IntervalStyle = INTSTYLE_POSTGRES;
    extra_float_digits = 1;
  }
  NeutralSession(const NeutralSession&) = delete;
  NeutralSession& operator=(const NeutralSession&) = delete;
  ~NeutralSession() {
    SetSessionZone(zone_);
    DateStyle = date_style_;
    DateOrder = date_order_;
    IntervalStyle = interval_style_;
    extra_float_digits = float_digits_;
  }

 private:
  pg_tz* zone_ = session_timezone;
  int date_style_ = DateStyle;
  int date_order_ = DateOrder;
  int interval_style_ = IntervalStyle;
  int float_digits_ = extra_float_digits;
};

// Calls a cast or an output function in the zone. A data exception becomes an Error.
inline Datum CallNeutrally(pg_tz* zone, PGFunction function, Datum argument) {
  const NeutralSession neutral(zone);
  return CallPostgresOnData([&]() noexcept { return DirectFunctionCall1(function, argument); });
}

}  // namespace hbase_fdw
