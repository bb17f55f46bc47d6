#include "executor/opentsdb/series_reader.h"

#include "core/opentsdb/series_ranges.h"
#include "core/opentsdb/uid_verdicts.h"
#include "core/vector.h"
#include "executor/opentsdb/series_errors.h"
#include "pg/datum.h"
#include "planner/remote_expression.h"

namespace hbase_fdw {
namespace {

using plan::Type;
using plan::UidVerdicts;

plan::Vector NamesOf(const VectorReader& uids, size_t count, UidKind kind, UidNames& names,
                     const UidNames::OnNameless& refuse) {
  for (size_t i = 0; i < count; ++i) {
    if (const auto uid = uids[i]) names.Expect(kind, std::get<int64_t>(*uid));
  }
  plan::Vector named;
  for (size_t i = 0; i < count; ++i) {
    const auto uid = uids[i];
    const std::string* name = uid ? names.Name(kind, std::get<int64_t>(*uid), refuse) : nullptr;
    AppendValue(named, Type::TEXT, name ? std::optional<Value>(*name) : std::nullopt);
  }
  return named;
}

// A jsonb's Datum is that of a bytea with these bytes.
plan::Vector ObjectsOf(const VectorReader& tags, size_t count, UidNames& names,
                       const UidNames::OnNameless& refuse) {
  const auto pairs = [&](size_t i) {
    return std::get<std::string_view>(tags[i].value_or(std::string_view()));
  };
  for (size_t i = 0; i < count; ++i) names.ExpectTags(pairs(i));
  plan::Vector objects;
  for (size_t i = 0; i < count; ++i) {
    AppendValue(objects, Type::BYTEA, VarlenaBytes(names.Tags(pairs(i), refuse)));
  }
  return objects;
}

}  // namespace

const std::vector<UidVerdicts>& SeriesReader::Named() {
  for (size_t i = named_.size(); i < kUidKinds.size(); ++i) {
    VerdictRuns runs(UidVerdicts::HAND_BACK);
    names_.ForEach(kUidKinds.at(i), Everything(), [&](uint64_t uid, const std::string& /*name*/) {
      return runs.Add(uid, UidVerdicts::HOLDS);
    });
    named_.push_back(runs.Finish(UidVerdicts::HAND_BACK));
  }
  return named_;
}

const std::vector<uint64_t>& SeriesReader::Metrics(size_t most) {
  if (metrics_) return *metrics_;
  std::vector<uint64_t> uids;
  names_.ForEach(UidKind::kMetric, Everything(), [&](uint64_t uid, const std::string& /*name*/) {
    uids.push_back(uid);
    return uids.size() <= most;
  });
  if (uids.size() > most) uids.clear();
  return metrics_.emplace(std::move(uids));
}

void SeriesReader::Prepare(ReadRequest& request) {
  plan::Mapping& mapping = *request.plan.mutable_mapping();
  for (const plan::CellAddress& cell : mapping.cells()) {
    if (cell.part() != plan::CellAddress::TAG) continue;
    if (const std::optional<uint64_t> uid = names_.UidOfTag(cell.qualifier())) {
      plan::Series::Tag& tag = *mapping.mutable_series()->add_tags();
      tag.set_name(cell.qualifier());
      tag.set_uid(*uid);
    }
  }
  const bool is_remote = request.method == ReadMethod::kEndpoint;
  if (is_remote && mapping.on_error() != plan::ON_ERROR_STOP) {
    for (const UidVerdicts& named : Named()) *mapping.mutable_series()->add_named() = named;
  }
  request.ranges = SeriesRangesFor(names_.mapping().layout, request.plan, is_remote,
                                   [&](size_t most) { return Metrics(most); });
  pages_.emplace(request.plan);
}

void SeriesReader::NameGroups(const List* keys, const TableMapping& table, bool conceals_data,
                              plan::Groups& groups) {
  const size_t count = groups.count();
  names_.MakeRoom();
  for (int i = 0; count > 0 && i < std::min(list_length(keys), groups.keys_size()); ++i) {
    const RemoteExpression& key = *Nth<RemoteExpression>(keys, i);
    if (!key.is_name) continue;
    const ColumnMapping& column = table.Column(key.column);
    // Under any other on_error, regions hand such rows back.
    const auto refuse = [&](const Error& cause) {
      throw UndecodedColumn(table, column, cause, conceals_data);
    };
    const UidKind kind = column.source == Source::kMetric ? UidKind::kMetric : UidKind::kTagValue;
    *groups.mutable_keys(i) =
        key.type.kind == Type::BYTEA
            ? ObjectsOf({groups.keys(i), Type::BYTEA, count}, count, names_, refuse)
            : NamesOf({groups.keys(i), Type::INT8, count}, count, kind, names_, refuse);
  }
}

}  // namespace hbase_fdw
