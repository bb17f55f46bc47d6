// Finds the options under which bytes would decode, by trying them.
#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "pg/codec_details.h"
#include "pg/codec_options.h"
#include "pg/codec_resolver.h"
#include "pg/guard.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;
using Settings = std::vector<std::pair<const char*, const char*>>;

constexpr std::array kNumberForms = {"int64",   "int32",   "int16",  "int8",
                                     "float64", "float32", "numeric"};
constexpr std::array kTimeForms = {"epoch_millis", "epoch_seconds", "epoch_micros"};

// Almost any number is some time, so only those from 1980 to 2100 count.
bool IsLikelyTime(Kind kind, Datum datum) {
  const int64_t day =
      kind == Type::DATE ? DatumGetInt32(datum) : DatumGetInt64(datum) / USECS_PER_DAY;
  const double years = static_cast<double>(day) / DAYS_PER_YEAR;
  return years > -20 && years < 100;
}

bool Decodes(const ColumnCodec& column, std::string_view bytes, const Settings& settings) {
  const List* options = CallPostgres([&]() noexcept {
    List* list = NIL;
    for (const auto& [name, value] : settings) {
      list = lappend(list, makeDefElem(pstrdup(name), As<Node>(makeString(pstrdup(value))), -1));
    }
    return list;
  });
  try {
    const ColumnCodec other =
        ResolveCodec(column.type_id, column.type_modifier, Options(options), Options(NIL), {});
    const plan::Codec& codec = other.stored.codec;
    const Kind kind = other.stored.type.kind;
    const NullableDatum datum = DecodeColumn(other, bytes);
    if (datum.isnull) return false;
    if (codec.form() == plan::Codec::TEXT) {
      // These two store it no differently.
      return codec.encoding() != plan::ENCODING_BINARY &&
             codec.encoding() != plan::ENCODING_PHOENIX;
    }
    if (IsDateOrTimestamp(kind)) return IsLikelyTime(kind, datum.value);
    return settings.size() == 1 || EncodeColumn(other, datum.value) == bytes;
  } catch (const Error&) {
    return false;
  }
}

std::vector<Settings> Candidates(Kind kind, const char* encoding) {
  std::vector<Settings> candidates = {{{"encoding", encoding}}};
  const auto add = [&](const char* option, const auto& values) {
    for (const char* value : values)
      candidates.push_back({{"encoding", encoding}, {option, value}});
  };
  if (IsNumber(kind)) add("stored_as", kNumberForms);
  if (IsDateOrTimestamp(kind)) {
    add("stored_as", kTimeForms);
    add("format", std::array{"YYYYMMDDHH24MISS", "YYYYMMDDHH24MISSMS"});
    candidates.push_back({{"encoding", encoding}, {"stored_as", "epoch_seconds"}, {"width", "4"}});
  }
  return candidates;
}

std::string AsOptionList(const Settings& settings) {
  std::vector<std::string> options;
  for (const auto& [name, value] : settings) options.push_back(fmt::format("{} '{}'", name, value));
  return fmt::format("({})", fmt::join(options, ", "));
}

std::vector<std::string> OptionsThatDecode(const ColumnCodec& column, std::string_view bytes) {
  if (bytes == R"(\N)") return {AsOptionList({{"encoding", "hive"}})};
  std::array encodings = {"text", "ordered", "binary", "phoenix"};
  // Phoenix flips the sign bit, so that is how its small numbers start.
  if (bytes.starts_with('\x80') || bytes.starts_with('\x7F')) std::swap(encodings[2], encodings[3]);
  std::vector<std::string> found;
  const auto decodes = [&](const Settings& settings) { return Decodes(column, bytes, settings); };
  for (const char* encoding : encodings) {
    const std::vector<Settings> candidates = Candidates(column.stored.type.kind, encoding);
    const auto first = std::ranges::find_if(candidates, decodes);
    if (first == candidates.end()) continue;
    const bool has_extra_options =
        first->size() == 1 &&
        std::string_view(encoding) == EncodingName(column.stored.codec.encoding());
    found.push_back(AsOptionList(*first) + (has_extra_options ? " alone" : ""));
    // The first two seldom decode by chance.
    if (encoding == encodings[0] || encoding == encodings[1]) return found;
  }
  const auto is_control = [](unsigned char byte) { return byte < '\t'; };
  if (!found.empty() || std::ranges::any_of(bytes, is_control)) return found;
  for (const char* charset : {"GBK", "LATIN1"}) {
    if (const Settings settings = {{"charset", charset}}; decodes(settings)) {
      found.push_back(AsOptionList(settings));
    }
  }
  return found;
}

}  // namespace

std::string DecodingHint(const ColumnCodec& codec, std::string_view bytes) {
  const std::vector<std::string> found = OptionsThatDecode(codec, bytes);
  if (!found.empty()) {
    return fmt::format("The bytes would decode with the column options {}.",
                       fmt::join(found, " or "));
  }
  const Kind kind = codec.stored.type.kind;
  if (IsPlainBytes(kind))
    return "Declare the column with a type that holds these bytes; bytea holds any.";
  if (IsInteger(kind) && bytes.size() == sizeof(int64_t) && bytes.starts_with('\0')) {
    return "The bytes would decode as bigint, with the column option (encoding 'binary').";
  }
  return fmt::format(
      R"(Check the column's type and its option "{}". To see the bytes as they are, declare it )"
      R"(as bytea. To pass over a few bad cells, set the table option "on_error".)",
      codec.details->format ? "format" : "encoding");
}

}  // namespace hbase_fdw
