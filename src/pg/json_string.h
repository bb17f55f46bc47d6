// The strings among a jsonb's values, which are in the database's encoding. Neither call copies.
#pragma once

#include <string_view>

#include "pg/postgres.h"

extern "C" {
#include <utils/jsonb.h>
}

namespace hbase_fdw {

inline JsonbValue JsonString(std::string_view characters) {
  JsonbValue json{};
  json.type = jbvString;
  json.val.string = {static_cast<int>(characters.size()), const_cast<char*>(characters.data())};
  return json;
}

inline std::string_view CharactersOf(const JsonbValue& json) {
  return {json.val.string.val, static_cast<size_t>(json.val.string.len)};
}

}  // namespace hbase_fdw
