// Relates a foreign table's columns to the indexes that its HBase table has.
//
// An index belongs to the HBase table. Any foreign table can use it, if its columns decode alike.
#pragma once

#include <string>
#include <vector>

#include "index.pb.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {

// Throws if the column cannot be indexed.
plan::IndexColumn IndexColumnFor(const TableMapping& table, const ColumnMapping& column);
bool DecodeAlike(const plan::IndexColumn& left, const plan::IndexColumn& right);

// Null if no column of the table decodes like it.
const ColumnMapping* ColumnFor(const TableMapping& table, const plan::IndexColumn& indexed);

// For the planner: those that were ready at some time in the last minute. None if HBase cannot say.
std::vector<plan::IndexDefinition> LatelyReadyIndexes(const TableMapping& table, Oid user_id);

// Makes this session ask again.
void ForgetIndexes();
// Makes this session ask and plan again, and the others once the transaction commits.
void AnnounceIndexChange(Oid relation_id);

}  // namespace hbase_fdw
