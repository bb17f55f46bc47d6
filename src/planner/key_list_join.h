// Plans `key IN (subquery)`, and joins like it, as one scan that asks for many keys at a time.
//
// It applies where the other side has each value once and gives the query none of its columns. The
// join's rows are then the table's rows whose key part is among those values.
#pragma once

namespace hbase_fdw {

void InstallKeyListJoinHook() noexcept;

}  // namespace hbase_fdw
