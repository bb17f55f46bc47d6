#include "core/digits_encoding.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {

Value DecodeDigits(CodecForm form, std::string_view bytes) {
  if (!IsIntegerForm(form)) return bytes;
  if (const std::optional<int64_t> integer = ParseInteger(form, Trim(bytes))) return *integer;
  throw Error(sqlstate::kInvalidTextRepresentation,
              fmt::format("it is not an integer of {} bits, in digits", 8 * FormWidth(form)));
}

std::string EncodeDigits(CodecForm form, const Value& value) {
  return IsIntegerForm(form) ? std::to_string(std::get<int64_t>(value))
                             : std::string(std::get<std::string_view>(value));
}

std::optional<int64_t> ParseInteger(CodecForm form, std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const std::optional<int64_t> value = ParseNumber<int64_t>(text);
  if (!value || *value > LargestInteger(form) || *value < -LargestInteger(form) - 1) {
    return std::nullopt;
  }
  return value;
}

}  // namespace hbase_fdw
