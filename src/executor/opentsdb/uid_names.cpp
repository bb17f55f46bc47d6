#include "executor/opentsdb/uid_names.h"

#include <fmt/format.h>

#include "core/characters.h"
#include "pg/charset.h"
#include "pg/datum.h"
#include "pg/guard.h"
#include "pg/json_string.h"
#include "pg/legible_text.h"
#include "pg/server_encoding.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/jsonb.h>
}

namespace hbase_fdw {
namespace {

constexpr size_t kMaxKnownNames = 200'000;  // of each kind

const Charset& NamesCharset() { return *Charset::Find(PG_LATIN1); }

// A name that the database cannot hold is as good as none.
std::optional<std::string> Decoded(std::string_view stored) {
  if (stored.find('\0') != std::string_view::npos) return std::nullopt;
  if (IsAscii(stored)) return std::string(stored);
  std::optional<std::string> name = NamesCharset().ToUtf8(stored);
  return name && TryFromUtf8(*name) ? name : std::nullopt;
}

JsonbValue JsonText(const std::optional<std::string>& text) {
  if (text) return JsonString(VarlenaBytes(ToDatum(plan::Type::TEXT, std::string_view(*text))));
  JsonbValue json{};
  json.type = jbvNull;
  return json;
}

}  // namespace

void UidNames::ForEach(UidKind kind, const RangeSet& stored, const TakeName& take) {
  Known& known = KnownOf(kind);
  const auto take_decoded = [&](uint64_t uid, std::string_view bytes) {
    const std::optional<std::string> name = Decoded(bytes);
    if (known.names.size() < kMaxKnownNames / 2) known.names.emplace(uid, name);
    return !name || take(uid, *name);
  };
  if (known.all && stored == Everything()) {
    for (const auto& [uid, bytes] : *known.all) {
      if (!take_decoded(uid, bytes)) break;
    }
    return;
  }
  if (stored != Everything()) {
    const std::vector<uint64_t> uids = table_.UidsOf(kind, stored, kMaxKnownNames);
    // The name that a uid shows decides, should the table's two directions differ.
    if (uids.size() < kMaxKnownNames) {
      table_.ReadNames(kind, uids, take_decoded);
      return;
    }
  }
  std::vector<std::pair<uint64_t, std::string>> all;
  bool goes_on = true;
  table_.ReadAllNames(kind, [&](uint64_t uid, std::string_view bytes) {
    if (all.size() < kMaxKnownNames) all.emplace_back(uid, bytes);
    return goes_on = take_decoded(uid, bytes);
  });
  if (goes_on && all.size() < kMaxKnownNames) known.all = std::move(all);
}

std::optional<uint64_t> UidNames::UidOfTag(const std::string& name) {
  if (const auto known = tag_uids_.find(name); known != tag_uids_.end()) return known->second;
  const std::optional<std::string> stored = NamesCharset().FromUtf8(name);
  const std::vector<uint64_t> uids =
      stored ? table_.UidsOf(UidKind::kTagName, {Only(*stored)}, 1) : std::vector<uint64_t>();
  return tag_uids_[name] = uids.empty() ? std::nullopt : std::optional(uids.front());
}

void UidNames::Expect(UidKind kind, uint64_t uid) {
  Known& known = KnownOf(kind);
  if (known.expected.size() >= kMaxKnownNames)
    known.expected.clear();  // Nobody has asked for them.
  if (!known.names.contains(uid)) known.expected.push_back(uid);
}

void UidNames::ExpectTags(std::string_view pairs) {
  for (const auto& [name, value] : TagPairs(mapping_.layout.series, pairs)) {
    Expect(UidKind::kTagName, name);
    Expect(UidKind::kTagValue, value);
  }
}

void UidNames::Fetch(UidKind kind) {
  Known& known = KnownOf(kind);
  const std::vector<uint64_t> uids = std::exchange(known.expected, {});
  std::unordered_map<uint64_t, std::optional<std::string>> fetched;
  table_.ReadNames(kind, uids, [&](uint64_t uid, std::string_view stored) {
    fetched.emplace(uid, Decoded(stored));
    return true;
  });
  for (const uint64_t uid : uids) fetched.try_emplace(uid);
  known.names.merge(fetched);
}

const std::string* UidNames::Name(UidKind kind, uint64_t uid, const OnNameless& on_nameless) {
  Known& known = KnownOf(kind);
  if (!known.names.contains(uid)) {
    known.expected.push_back(uid);
    Fetch(kind);
  }
  if (const std::optional<std::string>& name = known.names.at(uid)) return &*name;
  on_nameless(
      Error(sqlstate::kInvalidBinaryRepresentation,
            fmt::format(R"(the {} uid {:0{}X} has no name in HBase table "{}")", NameOf(kind), uid,
                        2 * mapping_.layout.Width(kind), mapping_.layout.uid_table),
            "",
            "Run hbase_check_table to test the widths. If the name was deleted, set the option "
            "on_error."));
  return nullptr;
}

void UidNames::MakeRoom() {
  for (Known& known : known_) {
    if (known.names.size() > kMaxKnownNames) known.names.clear();
  }
}

Datum UidNames::Tags(std::string_view pairs, const OnNameless& on_nameless) {
  if (pairs == last_pairs_) return BytesToDatum(last_object_);
  bool are_all_named = true;
  const auto name_of = [&](UidKind kind, uint64_t uid) {
    const std::string* name = Name(kind, uid, on_nameless);
    are_all_named = are_all_named && name != nullptr;
    return name != nullptr ? std::optional(*name) : std::nullopt;
  };
  std::vector<std::pair<std::string, std::optional<std::string>>> tags;
  for (const auto& [name_uid, value_uid] : TagPairs(mapping_.layout.series, pairs)) {
    if (auto name = name_of(UidKind::kTagName, name_uid)) {
      tags.emplace_back(std::move(*name), name_of(UidKind::kTagValue, value_uid));
    }
  }
  const Datum object = TagsObject(tags);
  if (are_all_named) {
    last_object_ = VarlenaBytes(object);
    last_pairs_ = pairs;
  }
  return object;
}

Datum TagsObject(const std::vector<std::pair<std::string, std::optional<std::string>>>& tags) {
  JsonbParseState* state = nullptr;
  const auto push = [&](JsonbIteratorToken token, JsonbValue* value) {
    return CallPostgres([&]() noexcept { return pushJsonbValue(&state, token, value); });
  };
  push(WJB_BEGIN_OBJECT, nullptr);
  for (const auto& [name, value] : tags) {
    std::array pair = {JsonText(name), JsonText(value)};
    push(WJB_KEY, &pair.front());
    push(WJB_VALUE, &pair.back());
  }
  JsonbValue* object = push(WJB_END_OBJECT, nullptr);
  return CallPostgres([&]() noexcept { return PointerGetDatum(JsonbValueToJsonb(object)); });
}

}  // namespace hbase_fdw
