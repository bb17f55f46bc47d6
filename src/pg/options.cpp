#include "pg/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <vector>

#include "client/bytes.h"
#include "client/names.h"
#include "core/escapes.h"
#include "core/row_key_template.h"
#include "pg/codec_options.h"
#include "pg/column_source.h"
#include "pg/connection_options.h"
#include "pg/family_map.h"
#include "pg/guard.h"
#include "pg/series_mapping.h"
#include "pg/server_encoding.h"

extern "C" {
#include <catalog/pg_attribute_d.h>
#include <catalog/pg_foreign_server_d.h>
#include <catalog/pg_foreign_table_d.h>
#include <catalog/pg_user_mapping_d.h>
#include <datatype/timestamp.h>
#include <nodes/makefuncs.h>
#include <utils/guc.h>
}

namespace hbase_fdw {
namespace {

std::optional<int> ParseInteger(const std::string& text) {
  int value = 0;
  const bool parsed =
      CallPostgres([&]() noexcept { return parse_int(text.c_str(), &value, 0, nullptr); });
  return parsed ? std::optional(value) : std::nullopt;
}

std::optional<std::chrono::milliseconds> ParseTime(std::string_view name,
                                                   const std::optional<std::string>& text,
                                                   double most_milliseconds, const char* hint) {
  if (!text) return std::nullopt;
  // A bare number counts seconds, as in libpq's connect_timeout.
  const bool bare = std::isdigit(static_cast<unsigned char>(text->back())) != 0;
  const std::string with_unit = bare ? *text + "s" : *text;
  double value = 0;
  const bool parsed = CallPostgres(
      [&]() noexcept { return parse_real(with_unit.c_str(), &value, GUC_UNIT_MS, nullptr); });
  if (!parsed || value < 1 || value > most_milliseconds) RefuseOption(name, *text, hint);
  return std::chrono::milliseconds(static_cast<int64_t>(value));
}

enum Place : unsigned { kServer = 1U, kUserMapping = 2U, kTable = 4U, kColumn = 8U };

struct KnownOption {
  std::string_view name;
  unsigned places;
  // Null if it is checked together with the others.
  void (*check)(const Options& options, std::string_view name) = nullptr;
  const char* why_superuser = nullptr;
  const char* harmless_value = nullptr;  // which anyone may give
};

template <auto kGetter>
void Read(const Options& options, std::string_view name) {
  if constexpr (std::is_invocable_v<decltype(kGetter), Options>) {
    static_cast<void>((options.*kGetter)());
  } else {
    static_cast<void>((options.*kGetter)(name));
  }
}

template <auto kReader>
void Check(const Options& options, std::string_view /*name*/) {
  kReader(options);
}

template <auto kParser>
void Parse(const Options& options, std::string_view name) {
  kParser(options.Text(name).value_or(""));
}

void CheckTableName(const Options& options, std::string_view name) {
  NormalizeTableName(options.Bytes(name).value_or(""));
}

constexpr const char* kNamesFile = "It names a file on PostgreSQL's machine.";

constexpr auto kKnownOptions = std::to_array<KnownOption>({
    {"hosts", kServer},
    {"zookeeper", kServer},
    {"zookeeper_znode", kServer},
    {"transport", kServer},
    {"thrift_transport", kServer},
    {"thrift_protocol", kServer},
    {"auth", kServer, nullptr, "The server's options decide who is sent its users' tickets.",
     "simple"},
    {"service_principal", kServer},
    {"master_principal", kServer},
    {"protection", kServer},
    {"sslmode", kServer},
    {"sslrootcert", kServer, nullptr, kNamesFile, "system"},
    {"coprocessor_jar", kServer, Read<&Options::Name>, "It runs code in the region servers."},
    {"connect_timeout", kServer},
    {"call_timeout", kServer},
    {"retry_timeout", kServer},
    {"phoenix_catalog", kServer, CheckTableName},
    {"user", kUserMapping, nullptr, "HBase takes the name on trust."},
    {"principal", kUserMapping, nullptr, "It can borrow the tickets of PostgreSQL's process."},
    {"keytab", kUserMapping, Read<&Options::Name>, kNamesFile},
    {"sslcert", kUserMapping, Read<&Options::Name>, kNamesFile},
    {"sslkey", kUserMapping, Read<&Options::Name>, kNamesFile},
    {"authorizations", kUserMapping, nullptr, "HBase may take the labels on trust."},
    {"table_name", kTable, CheckTableName},
    {"row_key", kTable, Parse<ParseRowKeyTemplate>},
    {"family", kTable | kColumn, Read<&Options::Family>},
    {"row_key_order_optimizable", kTable, Read<&Options::Flag>},
    {"marker_qualifier", kTable, Read<&Options::Bytes>},
    {"layout", kTable, Check<LayoutOf>},
    {"content", kTable, Check<ContentOf>},
    {"uid_table", kTable, CheckTableName},
    {"metric_width", kTable, Check<SeriesLayoutOf>},
    {"tagk_width", kTable, Check<SeriesLayoutOf>},
    {"tagv_width", kTable, Check<SeriesLayoutOf>},
    {"salt_width", kTable, Check<SeriesLayoutOf>},
    {"salt_buckets", kTable, Check<SeriesLayoutOf>},
    {"fix_duplicates", kTable, Check<SeriesLayoutOf>},
    {"keep_duplicate", kTable, Check<SeriesLayoutOf>},
    {"versions", kTable, Read<&Options::Count>},
    {"on_error", kTable, Read<&Options::OnError>},
    {"on_duplicate", kTable, Read<&Options::DuplicateRule>},
    {"cell_ttl", kTable, Read<&Options::Lifetime>},
    {"source", kColumn, CheckSourceOption},
    {"qualifier_prefix", kColumn, Read<&Options::Bytes>},
    {"strip_prefix", kColumn, Read<&Options::Flag>},
    {"value_type", kColumn, CheckValueType},
    {"qualifier", kColumn, Read<&Options::Bytes>},
    {"element", kColumn, Read<&Options::Count>},
    {"if_missing", kColumn, Read<&Options::Text>},
    {"encoding", kTable | kColumn, Check<EncodingOption>},
    {"charset", kTable | kColumn, Check<CharsetOption>},
    {"time_zone", kTable | kColumn, Check<TimeZoneOption>},
    {"stored_as", kColumn, Check<StoredAsOption>},
    {"descending", kColumn, Read<&Options::Flag>},
    {"width", kColumn, Check<ColumnWidthOption>},
    {"format", kColumn, Check<FormatOption>},
    {"updatable", kServer | kTable, Read<&Options::Flag>},
    {"truncatable", kServer | kTable, Read<&Options::Flag>},
    {"batch_size", kServer | kTable, Read<&Options::Count>},
    {"fetch_size", kServer | kTable, Read<&Options::Count>},
    {"sample_rows", kServer | kTable, Read<&Options::Count>},
});

unsigned PlaceOf(Oid catalog) {
  switch (catalog) {
    case ForeignServerRelationId:
      return kServer;
    case UserMappingRelationId:
      return kUserMapping;
    case ForeignTableRelationId:
      return kTable;
    case AttributeRelationId:
      return kColumn;
    default:
      return 0;
  }
}

[[noreturn]] void RefuseUnknown(std::string_view name, unsigned place) {
  std::vector<std::string_view> valid;
  for (const KnownOption& known : kKnownOptions) {
    if ((known.places & place) != 0) valid.push_back(known.name);
  }
  throw Error(sqlstate::kFdwInvalidOptionName, fmt::format(R"(invalid option "{}")", name), "",
              valid.empty()
                  ? "There are no valid options in this context."
                  : fmt::format("Valid options in this context are: {}.", fmt::join(valid, ", ")));
}

}  // namespace

void RefuseOption(std::string_view name, std::string_view value, const std::string& hint) {
  throw Error(sqlstate::kFdwInvalidAttributeValue,
              fmt::format(R"(invalid value for option "{}": "{}")", name, value), "", hint);
}

void RefuseDefinition(const std::string& cause, const std::string& hint) {
  throw Error(sqlstate::kInvalidTableDefinition, cause, "", hint);
}

std::optional<std::string_view> Options::Text(std::string_view name) const {
  for (const DefElem* option : Items<DefElem>(options_)) {
    if (name == option->defname) return strVal(option->arg);
  }
  return std::nullopt;
}

std::optional<std::string> Options::Name(std::string_view name) const {
  const auto text = Text(name);
  if (!text) return std::nullopt;
  const std::string_view trimmed = Trim(*text);
  if (trimmed.empty()) RefuseOption(name, *text, "Give a value, or drop the option.");
  return std::string(trimmed);
}

std::optional<int> Options::Count(std::string_view name) const {
  return Number(name, 1, std::numeric_limits<int>::max());
}

std::optional<int> Options::Number(std::string_view name, int least, int most) const {
  const auto text = Name(name);
  if (!text) return std::nullopt;
  const auto number = ParseInteger(*text);
  if (!number || *number < least || *number > most) {
    RefuseOption(name, *text, fmt::format("Give a whole number from {} to {}.", least, most));
  }
  return number;
}

std::optional<std::chrono::milliseconds> Options::Duration(std::string_view name) const {
  return ParseTime(name, Name(name), std::numeric_limits<int>::max(),
                   "Give a time from 1ms to 24d, such as '500ms', '30s' or '2min'.");
}

std::optional<std::chrono::milliseconds> Options::Lifetime(std::string_view name) const {
  constexpr double kCentury = 36500.0 * SECS_PER_DAY * 1000;
  return ParseTime(name, Name(name), kCentury,
                   "Give a time from 1ms to 36500d, such as '30min', '12h' or '90d'.");
}

std::optional<bool> Options::Flag(std::string_view name) const {
  const auto text = Name(name);
  if (!text) return std::nullopt;
  bool flag = false;
  if (!parse_bool(text->c_str(), &flag)) RefuseOption(name, *text, "Give true or false.");
  return flag;
}

std::optional<size_t> Options::Choice(std::string_view name,
                                      std::span<const char* const> keywords) const {
  const auto text = Name(name);
  if (!text) return std::nullopt;
  for (size_t i = 0; i < keywords.size(); ++i) {
    if (pg_strcasecmp(text->c_str(), keywords[i]) == 0) return i;
  }
  RefuseOption(name, *text, fmt::format("Valid values are: {}.", fmt::join(keywords, ", ")));
}

std::optional<std::string> Options::Family() const {
  std::optional<std::string> family = Bytes("family");
  if (family) CheckFamilyName(*family);
  return family;
}

std::optional<std::string> Options::Bytes(std::string_view name) const {
  const auto text = Text(name);
  if (!text) return std::nullopt;
  auto bytes = Unescape(ToUtf8(*text));
  if (!bytes) RefuseOption(name, *text, std::string(kEscapeHint));
  return bytes;
}

plan::OnError Options::OnError() const {
  return Keyword<plan::OnError>("on_error", {{"stop", plan::ON_ERROR_STOP},
                                             {"set_null", plan::ON_ERROR_SET_NULL},
                                             {"ignore", plan::ON_ERROR_IGNORE}})
      .value_or(plan::ON_ERROR_STOP);
}

OnDuplicate Options::DuplicateRule() const {
  return Keyword<OnDuplicate>("on_duplicate", {{"merge", OnDuplicate::kMerge},
                                               {"replace", OnDuplicate::kReplace},
                                               {"error", OnDuplicate::kError}})
      .value_or(OnDuplicate::kMerge);
}

List* WithOption(const List* options, const char* name, std::string_view value) {
  return CallPostgres([&]() noexcept {
    Node* text = As<Node>(makeString(pnstrdup(value.data(), value.size())));
    return lcons(makeDefElem(pstrdup(name), text, -1), list_copy(options));
  });
}

void ValidateOptions(const List* options, Oid catalog) {
  const unsigned place = PlaceOf(catalog);
  for (const DefElem* option : Items<DefElem>(options)) {
    const auto* known =
        std::ranges::find(kKnownOptions, std::string_view(option->defname), &KnownOption::name);
    if (known == kKnownOptions.end() || (known->places & place) == 0) {
      RefuseUnknown(option->defname, place);
    }
    const bool is_harmless = known->harmless_value != nullptr &&
                             pg_strcasecmp(strVal(option->arg), known->harmless_value) == 0;
    if (known->why_superuser && !is_harmless &&
        !CallPostgres([]() noexcept { return superuser(); })) {
      throw Error(sqlstate::kInsufficientPrivilege,
                  fmt::format(R"(only a superuser may set option "{}")", known->name),
                  known->why_superuser, "Ask a superuser to make this change.");
    }
    if (known->check) known->check(Options(options), known->name);
  }
  if (place == kServer) ClusterOptionsOf(Options(options));
  if (place == kUserMapping) CheckIdentity(Options(options));
}

}  // namespace hbase_fdw
