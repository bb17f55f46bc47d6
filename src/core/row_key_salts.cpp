#include "core/row_key_salts.h"

#include <algorithm>

#include "client/bytes.h"
#include "client/error.h"
#include "core/calendar.h"
#include "core/codec.h"

namespace hbase_fdw {
namespace {

using Formula = Salt::Formula;

std::optional<int64_t> NumberIn(const StoredType& stored, std::string_view bytes) {
  std::string scratch;
  const std::optional<Value> value = DecodeStored(stored, bytes, scratch);
  if (!value) return std::nullopt;
  if (const auto* digits = std::get_if<std::string_view>(&*value)) {
    return ParseNumber<int64_t>(*digits);
  }
  const int64_t number = std::get<int64_t>(*value);
  if (IsInteger(stored.type.kind)) return number;
  const int64_t unit = stored.codec.micros_per_unit();
  return static_cast<int64_t>((Wide{number} + kMicrosFrom1970To2000) / unit);
}

std::string BeforeReversal(const StoredType& stored, const std::string& bytes) {
  if (!stored.codec.reversed()) return bytes;
  std::string scratch;
  const std::optional<Value> value = DecodeStored(stored, bytes, scratch);
  StoredType forwards = stored;
  forwards.codec.set_reversed(false);
  return value ? EncodeStored(forwards, *value) : NullBytes(forwards).value_or("");
}

std::optional<std::string> SaltOfInputs(const KeyPiece& piece, const Salt& salt,
                                        std::span<const std::string> fields) {
  if (salt.formula == Formula::kMod || salt.formula == Formula::kModText) {
    const SaltInput& input = piece.salt_inputs.front();
    const std::optional<int64_t> number = NumberIn(input.stored, fields[input.field]);
    return number ? std::optional(salt.OfNumber(*number)) : std::nullopt;
  }
  std::string hashed;
  for (const SaltInput& input : piece.salt_inputs) {
    hashed += BeforeReversal(input.stored, fields[input.field]);
  }
  return salt.OfDigest(piece.md5(hashed));
}

}  // namespace

size_t CountFields(const RowKeyLayout& layout) {
  size_t count = layout.size();
  for (const KeyPiece& piece : layout) {
    for (const SaltInput& input : piece.salt_inputs) count = std::max(count, input.field + 1);
  }
  return count;
}

std::vector<size_t> FieldsOfSalt(const RowKeyLayout& layout, size_t piece) {
  std::vector<size_t> fields;
  for (const SaltInput& input : layout[piece].salt_inputs) {
    if (std::ranges::count(fields, input.field) == 0) fields.push_back(input.field);
  }
  const std::optional<Salt>& salt = layout[piece].salt;
  if (!salt || salt->formula != Formula::kPhoenix) return fields;
  for (size_t later = piece + 1; later < layout.size(); ++later) {
    if (!layout[later].IsLiteral()) fields.push_back(later);
  }
  return fields;
}

bool HoldsWholeNumber(const StoredType& stored) {
  return IsInteger(stored.type.kind) ||
         (IsTimestamp(stored.type.kind) && stored.codec.micros_per_unit() != 0);
}

std::optional<std::string> ComputeSalt(const RowKeyLayout& layout, size_t piece,
                                       std::span<const std::string> fields) {
  const std::optional<Salt>& salt = layout[piece].salt;
  if (!salt || !salt->IsComputed()) return std::nullopt;
  if (salt->formula == Formula::kPhoenix) return salt->OfKey(JoinRowKey(layout, fields, piece + 1));
  try {
    return SaltOfInputs(layout[piece], *salt, fields);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace hbase_fdw
