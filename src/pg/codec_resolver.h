// From a column's type and options to its codec.
#pragma once

#include "pg/column_codec.h"
#include "pg/options.h"

namespace hbase_fdw {

// What a column's place in HBase asks of its codec.
struct CodecRole {
  bool canonical = false;  // it is in the key, or a salt is computed from it
  bool reversed = false;   // {reverse(column)}
  bool from_max = false;   // {reverse_long(column)}
  // The bytes are an HBase timestamp, whatever the options say. It suits bigint and the timestamps.
  bool is_cell_timestamp = false;
  // The bytes are a family's name or a key of a jsonb map: plain text that is not Hive's or
  // Phoenix's. Of the options, only `charset` applies.
  bool is_name = false;
};

// Throws an Error that gives the cause alone, to follow `column "a" of foreign table "b": `.
ColumnCodec ResolveCodec(Oid type_id, int32 type_modifier, const Options& column,
                         const Options& table, const CodecRole& role);

}  // namespace hbase_fdw
