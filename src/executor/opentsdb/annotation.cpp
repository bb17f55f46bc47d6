#include "executor/opentsdb/annotation.h"

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/opentsdb/series_key.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/json_string.h"
#include "pg/server_encoding.h"

extern "C" {
#include <utils/builtins.h>
#include <utils/jsonb.h>
#include <utils/timestamp.h>
}

namespace hbase_fdw {
namespace {

const char* KeyOf(Source source) {
  switch (source) {
    case Source::kTime:
      return "startTime";
    case Source::kEndTime:
      return "endTime";
    case Source::kDescription:
      return "description";
    case Source::kNotes:
      return "notes";
    default:
      return "custom";
  }
}

Error Malformed(const char* key, const char* what) {
  return {sqlstate::kInvalidBinaryRepresentation, fmt::format("an annotation's {} {}", key, what)};
}

// Null if there is none, or if it is JSON's null.
JsonbValue* Find(std::string_view json, const char* key) {
  const std::string text = FromUtf8(json);
  Jsonb* object = CallPostgresOnData([&]() noexcept {
    return DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(text.c_str())));
  });
  if (!JB_ROOT_IS_OBJECT(object)) throw Malformed("JSON", "is not an object");
  JsonbValue* value = CallPostgres([&]() noexcept {
    return getKeyJsonValueFromContainer(&object->root, key, static_cast<int>(strlen(key)), nullptr);
  });
  return value != nullptr && value->type != jbvNull ? value : nullptr;
}

// OpenTSDB takes what fits in 32 bits for seconds.
int64_t MillisOf(const JsonbValue* value, const char* key) {
  constexpr int64_t kYear10000 = 253'402'300'800'000;
  if (value == nullptr) return 0;
  if (value->type != jbvNumeric) throw Malformed(key, "is not a number");
  const int64_t time = CallPostgresOnData([&]() noexcept {
    return DatumGetInt64(DirectFunctionCall1(numeric_int8, NumericGetDatum(value->val.numeric)));
  });
  if (time < 0 || time >= kYear10000) throw Malformed(key, "is out of range");
  return time <= UINT32_MAX ? time * 1000 : time;
}

}  // namespace

NullableDatum AnnotationField(Source source, std::string_view json, int64_t hour) {
  const char* key = KeyOf(source);
  JsonbValue* value = Find(json, key);
  if (source == Source::kTime || source == Source::kEndTime) {
    // Not the qualifier's time, which is wrong for seconds that are a multiple of 1000.
    const int64_t millis = MillisOf(value, key);
    if (source == Source::kTime && (millis < hour || millis >= hour + kHourMillis)) {
      throw Malformed(key, "lies outside its row's hour");
    }
    return {TimestampTzGetDatum((millis * 1000) - kMicrosFrom1970To2000), millis == 0};
  }
  if (value == nullptr) return {0, true};
  if (source == Source::kCustom) {
    return {CallPostgres([&]() noexcept { return PointerGetDatum(JsonbValueToJsonb(value)); }),
            false};
  }
  if (value->type != jbvString) throw Malformed(key, "is not a string");
  return {BytesToDatum(CharactersOf(*value)), false};
}

}  // namespace hbase_fdw
