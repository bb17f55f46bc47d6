// OpenTSDB's names, as one statement sees them. Names are in UTF-8.
//
// Nothing outlives the statement, so the next one sees a name that was added or changed.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/error.h"
#include "core/opentsdb/uid_table.h"
#include "pg/series_mapping.h"

namespace hbase_fdw {

class UidNames {
 public:
  using TakeName = std::function<bool(uint64_t uid, const std::string& name)>;
  // Called with a uid that has no name. It may throw.
  using OnNameless = std::function<void(const Error&)>;

  // The mapping must outlive it.
  UidNames(std::shared_ptr<Cluster> cluster, const SeriesMapping& mapping)
      : mapping_(mapping), table_(std::move(cluster), mapping.layout) {}

  // Of those that have one, in the order of the uids. `stored` may limit the names' bytes.
  void ForEach(UidKind kind, const RangeSet& stored, const TakeName& take);
  std::optional<uint64_t> UidOfTag(const std::string& name);

  // Between pages: forgets the names, if there are many.
  void MakeRoom();
  // The uids that will be asked for next are fetched together, when the first of them is.
  void Expect(UidKind kind, uint64_t uid);
  void ExpectTags(std::string_view pairs);
  // It lasts until MakeRoom. Null if the uid has none.
  const std::string* Name(UidKind kind, uint64_t uid, const OnNameless& on_nameless);
  // A jsonb object. A tag with no name is left out, and a value with none is null.
  Datum Tags(std::string_view pairs, const OnNameless& on_nameless);

  [[nodiscard]] const SeriesMapping& mapping() const { return mapping_; }

 private:
  struct Known {
    std::unordered_map<uint64_t, std::optional<std::string>> names;
    std::vector<uint64_t> expected;
    // As they are stored, for rescans, if they have been read and are not too many.
    std::optional<std::vector<std::pair<uint64_t, std::string>>> all;
  };

  void Fetch(UidKind kind);
  Known& KnownOf(UidKind kind) { return known_.at(static_cast<size_t>(kind)); }

  const SeriesMapping& mapping_;
  UidTable table_;
  std::array<Known, kUidKinds.size()> known_;
  std::map<std::string, std::optional<uint64_t>> tag_uids_;
  // The points of a series come together.
  std::optional<std::string> last_pairs_;
  std::string last_object_;
};

// Each tag's name with its value, in UTF-8, as a jsonb object.
Datum TagsObject(const std::vector<std::pair<std::string, std::optional<std::string>>>& tags);

}  // namespace hbase_fdw
