#include "client/family_changes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "client/admin.h"
#include "client/bytes.h"

namespace hbase_fdw {
namespace {

constexpr int32_t kLargest = std::numeric_limits<int32_t>::max();

// The master checks few of these, and a region that cannot parse one does not open.
struct Setting {
  std::string_view name;
  std::vector<std::string_view> words;  // if there are none, it is a number
  int32_t least = 0;
  int32_t greatest = kLargest;
};

const std::vector<Setting>& Settings() {
  static const std::vector<Setting> settings = {
      {"BLOCKCACHE", {"TRUE", "FALSE"}},
      {"BLOCKSIZE", {}, 1 << 10, 16 << 20},
      {"BLOOMFILTER", {"NONE", "ROW", "ROWCOL"}},
      {"COMPRESSION", {"NONE", "GZ", "SNAPPY", "LZ4", "LZO", "BZIP2", "ZSTD"}},
      {"DATA_BLOCK_ENCODING", {"NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"}},
      {"IN_MEMORY", {"TRUE", "FALSE"}},
      {"KEEP_DELETED_CELLS", {"TRUE", "FALSE", "TTL"}},
      {"MIN_VERSIONS", {}, 0},
      {"REPLICATION_SCOPE", {}, 0, 1},
      {"TTL", {}, 1},
      {"VERSIONS", {}, 1},
  };
  return settings;
}

std::string Keyword(std::string_view text) { return AsciiUpper(Trim(text)); }

const Setting& SettingNamed(const std::string& name) {
  const auto found = std::ranges::find(Settings(), Keyword(name), &Setting::name);
  if (found != Settings().end()) return *found;
  std::vector<std::string_view> names;
  for (const Setting& setting : Settings()) names.push_back(setting.name);
  throw Error(sqlstate::kInvalidParameterValue,
              fmt::format(R"(unknown family setting "{}")", PrintableText(name)), "",
              fmt::format("The settings are: {}.", fmt::join(names, ", ")));
}

std::string StoredValue(const Setting& setting, const std::string& given) {
  std::string value = Keyword(given);
  const bool is_ttl = setting.name == "TTL";
  if (is_ttl && value == "FOREVER") return std::to_string(kLargest);
  if (std::ranges::count(setting.words, value) != 0) return value;
  const std::optional<int32_t> number = ParseNumber<int32_t>(value);
  if (setting.words.empty() && number && *number >= setting.least && *number <= setting.greatest) {
    return std::to_string(*number);
  }
  throw Error(sqlstate::kInvalidParameterValue,
              fmt::format(R"(invalid value for family setting {}: "{}")", setting.name,
                          PrintableText(given)),
              "",
              setting.words.empty()
                  ? fmt::format("Give a whole number from {} to {}{}.", setting.least,
                                setting.greatest, is_ttl ? ", of seconds, or \"FOREVER\"" : "")
                  : fmt::format("Valid values are: {}.", fmt::join(setting.words, ", ")));
}

}  // namespace

void AlterFamily(Cluster& cluster, const std::string& table, const std::string& family,
                 const AttributeChanges& settings) {
  RefuseSystemTable(table);
  CheckFamilyName(family);
  AttributeChanges changes;
  for (const auto& [name, value] : settings) {
    const Setting& setting = SettingNamed(name);
    const auto stored = value ? std::optional(StoredValue(setting, *value)) : std::nullopt;
    if (!changes.emplace(setting.name, stored).second) {
      throw Error(sqlstate::kInvalidParameterValue,
                  fmt::format("family setting {} is given twice", setting.name), "",
                  "Give it once: letter case does not count.");
    }
  }
  cluster.transport().master().ChangeFamily(table, family, changes);
}

}  // namespace hbase_fdw
