#include "pg/codec_options.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "pg/time_zone.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace hbase_fdw {
namespace {

constexpr std::array kEncodingNames = {"text", "binary", "ordered", "phoenix", "hive"};
// In the order of their names.
constexpr std::array kNamedEncodings = {plan::ENCODING_TEXT, plan::ENCODING_BINARY,
                                        plan::ENCODING_ORDERED, plan::ENCODING_PHOENIX,
                                        plan::ENCODING_HIVE};
constexpr int kMaxWidth = 10'485'760;  // that of char(n)

}  // namespace

const char* EncodingName(plan::Encoding encoding) {
  if (encoding == plan::ENCODING_HIVE_BINARY) encoding = plan::ENCODING_HIVE;
  return kEncodingNames.at(std::ranges::find(kNamedEncodings, encoding) - kNamedEncodings.begin());
}

std::optional<plan::Encoding> EncodingOption(const Options& options) {
  const auto index = options.Choice("encoding", kEncodingNames);
  if (!index) return std::nullopt;
  return kNamedEncodings.at(*index);
}

std::optional<StoredAs> StoredAsOption(const Options& options) {
  const auto text = options.Name("stored_as");
  if (!text) return std::nullopt;
  const auto stored_as = ParseStoredAs(*text);
  if (!stored_as || stored_as->width > kMaxWidth) {
    RefuseOption("stored_as", *text, fmt::format("Valid values are: {}.", AllFormNames()));
  }
  return stored_as;
}

std::optional<uint32_t> ColumnWidthOption(const Options& options) {
  const auto width = options.Count("width");
  if (width > kMaxWidth) {
    RefuseOption("width", options.Text("width").value_or(""),
                 fmt::format("Give a number of bytes from 1 to {}.", kMaxWidth));
  }
  return width;
}

std::optional<TimeFormat> FormatOption(const Options& options) {
  const auto pattern = options.Text("format");
  return pattern ? std::optional(ParseTimeFormat(*pattern)) : std::nullopt;
}

const Charset* CharsetOption(const Options& options) {
  const auto name = options.Name("charset");
  const int encoding = name ? pg_char_to_encoding(name->c_str()) : PG_UTF8;
  if (encoding == PG_UTF8) return nullptr;
  if (const Charset* charset = encoding < 0 ? nullptr : Charset::Find(encoding)) return charset;
  std::vector<std::string_view> names = {"UTF8"};
  for (int other = 0; other < _PG_LAST_ENCODING_; ++other) {
    if (const Charset* charset = Charset::Find(other)) names.emplace_back(charset->Name());
  }
  RefuseOption("charset", name.value_or(""),
               fmt::format("Valid values are: {}.", fmt::join(names, ", ")));
}

pg_tz* TimeZoneOption(const Options& options) {
  const auto name = options.Name("time_zone");
  if (!name) return nullptr;
  pg_tz* zone = FindStoredTimeZone(*name);
  if (zone == nullptr) {
    RefuseOption("time_zone", *name,
                 "Give a name from pg_timezone_names, such as 'Asia/Shanghai', or an offset east "
                 "of UTC, such as '+08:00'.");
  }
  return zone;
}

}  // namespace hbase_fdw
