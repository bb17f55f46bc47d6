#include "core/opentsdb/uid_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/page_rows.h"
#include "core/page_scheduler.h"

namespace hbase_fdw {
namespace {

constexpr const char* kNameFamily = "name";

}  // namespace

const char* NameOf(UidKind kind) {
  return std::array{"metrics", "tagk", "tagv"}.at(static_cast<size_t>(kind));
}

const char* WidthOption(UidKind kind) {
  return std::array{"metric_width", "tagk_width", "tagv_width"}.at(static_cast<size_t>(kind));
}

void UidTable::Read(const char* family, UidKind kind, RangeSet rows, const TakeCell& take) const {
  ReadRequest request;
  request.table = layout_.uid_table;
  request.method = ReadMethod::kPlainScan;
  request.in_order = true;
  request.plan.mutable_send_rows();
  plan::Mapping& mapping = *request.plan.mutable_mapping();
  mapping.add_families(family);
  plan::CellAddress& cell = *mapping.add_cells();
  if (std::ranges::all_of(rows, &KeyRange::IsSingleKey)) {
    cell.set_family(family);
    cell.set_qualifier(NameOf(kind));
  } else {
    // Under the rows layout, the rows of the other kinds would be sent too.
    mapping.set_cell_versions(1);
    plan::KeyRange& only = *request.plan.mutable_cell_ranges()->add_qualifiers();
    only.mutable_low()->set_row(NameOf(kind));
    only.mutable_low()->set_inclusive(true);
    *only.mutable_high() = only.low();
  }
  request.ranges = std::move(rows);
  ReadStatistics statistics;
  PageScheduler pages(cluster_, std::move(request), statistics);
  while (const std::optional<plan::Page> page = pages.Next()) {
    const PageRows found(page->rows(), 1);
    for (size_t row = 0; row < found.size(); ++row) {
      const std::optional<std::string_view> value = found.Cell(row, 0);
      if (value && !take(found.Key(row), *value)) return;
    }
  }
}

uint64_t UidTable::CheckedUid(UidKind kind, std::string_view bytes) const {
  if (bytes.size() == layout_.Width(kind)) return ReadUid(bytes);
  throw Error(sqlstate::kInvalidBinaryRepresentation,
              fmt::format(R"(HBase table "{}" has uids of another width than {} says)",
                          layout_.uid_table, WidthOption(kind)),
              fmt::format("One has {} bytes, not {}.", bytes.size(), layout_.Width(kind)),
              "The function hbase_check_table gives the settings that would fit.");
}

void UidTable::ReadAllNames(UidKind kind, const TakeName& take) const {
  Read(kNameFamily, kind, Everything(), [&](std::string_view uid, std::string_view name) {
    return take(CheckedUid(kind, uid), name);
  });
}

void UidTable::ReadNames(UidKind kind, std::span<const uint64_t> uids, const TakeName& take) const {
  std::vector<KeyRange> rows;
  for (const uint64_t uid : uids) rows.push_back(Only(UidBytes(uid, layout_.Width(kind))));
  Read(kNameFamily, kind, Union(std::move(rows)),
       [&](std::string_view uid, std::string_view name) { return take(ReadUid(uid), name); });
}

std::vector<uint64_t> UidTable::UidsOf(UidKind kind, const RangeSet& names, size_t most) const {
  std::vector<uint64_t> uids;
  Read(kUidFamily, kind, Intersection(names, {{kFirstName, ""}}),
       [&](std::string_view /*name*/, std::string_view uid) {
         uids.push_back(CheckedUid(kind, uid));
         return uids.size() < most;
       });
  return uids;
}

std::optional<size_t> UidTable::StoredWidth(UidKind kind) const {
  std::optional<size_t> width;
  Read(kNameFamily, kind, Everything(), [&](std::string_view uid, std::string_view /*name*/) {
    width = uid.size();
    return false;
  });
  return width;
}

}  // namespace hbase_fdw
