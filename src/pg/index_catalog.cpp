#include "pg/index_catalog.h"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <utility>

#include "core/remote_index.h"
#include "pg/guard.h"
#include "pg/row_key_mapping.h"
#include "pg/server_encoding.h"
#include "pg/session_clusters.h"

extern "C" {
#include <utils/inval.h>
}

namespace hbase_fdw {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes kMemory(1);
constexpr std::chrono::seconds kMemoryOfFailure(2);

struct Known {
  Clock::time_point expiry;
  std::vector<plan::IndexDefinition> indexes;
};

// By foreign table and user.
auto& KnownIndexes() {
  static std::map<std::pair<Oid, Oid>, Known> known;
  return known;
}

void ForgetRelation(Datum /*unused*/, Oid relation_id) noexcept {
  std::erase_if(KnownIndexes(), [&](const auto& entry) {
    return !OidIsValid(relation_id) || entry.first.first == relation_id;
  });
}

const char* WhyNotIndexable(const TableMapping& table, const ColumnMapping& column) {
  if (table.HasCellsLayout()) return "Under layout 'cells' a row is not one of HBase's.";
  if (column.source != Source::kCell && column.source != Source::kKeyPart &&
      column.source != Source::kWholeKey) {
    return "It is neither one cell's value nor a part of the row key.";
  }
  const Kind kind = column.codec.stored.type.kind;
  if (kind == plan::Type::INTERVAL || kind == plan::Type::ENUM || kind == plan::Type::OPAQUE) {
    return "An index holds only numbers, text, bytea, uuid, booleans, dates and times.";
  }
  return column.codec.stored.codec.opaque() ? "Only PostgreSQL can decode it." : nullptr;
}

}  // namespace

plan::IndexColumn IndexColumnFor(const TableMapping& table, const ColumnMapping& column) {
  if (const char* reason = WhyNotIndexable(table, column)) {
    throw Error(sqlstate::kFeatureNotSupported,
                fmt::format(R"(cannot index column "{}" of foreign table "{}")", column.name,
                            table.relation_name),
                reason, "Map the cell to a column of a plain type, such as text, and index that.");
  }
  plan::IndexColumn indexed;
  indexed.set_name(ToUtf8(column.name));
  plan::Mapping& mapping = *indexed.mutable_mapping();
  plan::Column& message = *mapping.add_columns();
  DescribeCodec(column.codec, mapping, message);
  if (column.key_piece) {
    DescribeRowKey(table, mapping);
    message.set_key_piece(*column.key_piece);
  } else if (column.source == Source::kWholeKey) {
    message.set_whole_key(true);
  } else {
    plan::CellAddress& cell = *mapping.add_cells();
    cell.set_family(column.family);
    cell.set_qualifier(column.qualifier);
    message.set_cell(0);
  }
  if (column.element) message.set_element(*column.element);
  if (column.if_missing) message.set_if_missing(*column.if_missing);
  return indexed;
}

bool DecodeAlike(const plan::IndexColumn& left, const plan::IndexColumn& right) {
  return left.mapping().SerializeAsString() == right.mapping().SerializeAsString();
}

const ColumnMapping* ColumnFor(const TableMapping& table, const plan::IndexColumn& indexed) {
  for (const ColumnMapping& column : table.columns) {
    if (WhyNotIndexable(table, column) == nullptr &&
        DecodeAlike(IndexColumnFor(table, column), indexed)) {
      return &column;
    }
  }
  return nullptr;
}

std::vector<plan::IndexDefinition> LatelyReadyIndexes(const TableMapping& table, Oid user_id) {
  static bool is_listening = false;
  if (!is_listening) {
    CallPostgres([]() noexcept { CacheRegisterRelcacheCallback(ForgetRelation, 0); });
    is_listening = true;
  }
  const std::pair key(table.relation_id, user_id);
  const auto known = KnownIndexes().find(key);
  if (known != KnownIndexes().end() && Clock::now() < known->second.expiry) {
    return known->second.indexes;
  }
  Known answer;
  try {
    answer.indexes = RemoteIndex::ListReady(ClusterFor(table.server_id, user_id), table.hbase_name);
    answer.expiry = Clock::now() + kMemory;
  } catch (const Error&) {
    // A plan can be made without HBase. Running it will give the error, if it matters.
    answer.expiry = Clock::now() + kMemoryOfFailure;
  }
  return (KnownIndexes()[key] = std::move(answer)).indexes;
}

void ForgetIndexes() { KnownIndexes().clear(); }

void AnnounceIndexChange(Oid relation_id) {
  ForgetIndexes();
  CallPostgres([&]() noexcept { CacheInvalidateRelcacheByRelid(relation_id); });
}

}  // namespace hbase_fdw
