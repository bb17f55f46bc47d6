#include "executor/opentsdb/series_errors.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/bytes.h"
#include "pg/legible_text.h"

namespace hbase_fdw {
namespace {

// As OpenTSDB's queries spell it.
std::string SeriesName(UidNames& names, std::string_view bytes) {
  const plan::Series& series = names.mapping().layout.series;
  const std::optional<SeriesKey> key = SeriesKey::Split(series, bytes);
  if (!key) return Printable(bytes);
  const auto name_of = [&](UidKind kind, uint64_t uid) {
    const std::string* name = names.Name(kind, uid, [](const Error& /*nameless*/) {});
    return name ? Legible(*name) : fmt::format("{:X}", uid);
  };
  std::vector<std::string> tags;
  for (const auto& [name, value] : TagPairs(series, key->tags)) {
    tags.push_back(name_of(UidKind::kTagName, name) + "=" + name_of(UidKind::kTagValue, value));
  }
  return fmt::format("{}{{{}}}", name_of(UidKind::kMetric, ReadUid(key->metric)),
                     fmt::join(tags, ","));
}

}  // namespace

Error UndecodedColumn(const TableMapping& table, const ColumnMapping& column, const Error& cause,
                      bool conceals_data) {
  return {cause.state(),
          fmt::format(R"(could not decode column "{}" of foreign table "{}")", column.name,
                      table.relation_name),
          conceals_data
              ? ""
              : fmt::format(R"(In HBase table "{}", {}.)", table.hbase_name, cause.what()),
          cause.hint().empty() ? "Set the option on_error to read the rest." : cause.hint()};
}

Error CorruptRow(const TableMapping& table, std::string_view key, std::string_view fault,
                 bool conceals_data) {
  return {sqlstate::kInvalidBinaryRepresentation,
          fmt::format(R"(could not decode a row of foreign table "{}")", table.relation_name),
          conceals_data ? ""
                        : fmt::format(R"(In HBase table "{}", row "{}", {}.)", table.hbase_name,
                                      Printable(key), PrintableText(fault)),
          "Run hbase_check_table to test the widths. Then repair the row with OpenTSDB's fsck, or "
          "set the option on_error."};
}

Error ConflictingValues(const TableMapping& table, UidNames& names, std::string_view key,
                        int64_t millis, bool conceals_data) {
  const std::string what =
      conceals_data
          ? "a series has different values for one time"
          : fmt::format("series {} has different values at {:%F %T}.{:03} UTC",
                        SeriesName(names, key), fmt::gmtime(millis / 1000), millis % 1000);
  return {
      sqlstate::kInvalidBinaryRepresentation, what,
      fmt::format(R"(It is in foreign table "{}".)", table.relation_name),
      "Set the option fix_duplicates to read the value that was written last, or repair the row "
      "with OpenTSDB's fsck."};
}

}  // namespace hbase_fdw
