// Fuzzes the decoders of cells and keys. What one of them gives must survive being stored again.
#include <cmath>
#include <map>

#include "core/characters.h"
#include "core/codec.h"
#include "core/forms.h"
#include "core/hive_spelling.h"
#include "core/phoenix_array.h"
#include "core/single_cell.h"
#include "fuzzing.h"
#include "row_keys.h"
#include "stored_type_choice.h"

namespace hbase_fdw::fuzz {
namespace {

using plan::Type;

bool AreEqual(const StoredType& stored, const Value& left, const Value& right) {
  if (left.index() != right.index()) return false;
  if (const auto* decimal = std::get_if<Decimal>(&left)) {
    return decimal->HasValueOf(std::get<Decimal>(right));
  }
  if (const auto* number = std::get_if<double>(&left); number != nullptr && std::isnan(*number)) {
    return std::isnan(std::get<double>(right));
  }
  if (stored.type.kind != Type::CHAR) return left == right;
  return WithoutTrailingBlanks(std::get<std::string_view>(left)) ==
         WithoutTrailingBlanks(std::get<std::string_view>(right));
}

// PostgreSQL has the last word on characters: it refuses those that are not valid, and reads
// a number without its padding.
bool NeedsPostgres(const StoredType& stored, const Value& value) {
  if (!HoldsCharacters(stored)) return false;
  return (stored.codec.reversed() && !IsAscii(std::get<std::string_view>(value))) ||
         (stored.codec.width() != 0 && IsNumber(stored.type.kind));
}

void DecodeCell(Choices& choices) {
  const bool as_long = choices.Seldom();
  StoredType stored = ChooseStoredType(choices, as_long);
  stored.codec.set_from_max(as_long && stored.codec.form() == plan::Codec::INT64);
  stored.codec.set_reversed(!as_long && choices.Seldom());
  stored.codec.set_canonical(stored.codec.from_max() || stored.codec.reversed() || choices.Often());
  // In a block of their own, where the sanitizer sees their end.
  const std::vector<char> bytes = choices.ConsumeRemainingBytes<char>();

  std::string scratch;
  const std::optional<Value> value = DecodeStored(stored, {bytes.data(), bytes.size()}, scratch);
  if (!value) return;
  const std::string encoded = EncodeStored(stored, *value);
  if (NeedsPostgres(stored, *value)) return;
  std::string other_scratch;
  std::optional<Value> again;
  Succeeds([&] { again = DecodeStored(stored, encoded, other_scratch); });
  Expect(again && AreEqual(stored, *value, *again), "a value is read as it was written");
}

void DecodeHiveSpelling(Choices& choices) {
  const bool is_narrow = choices.Often();
  const std::string text = choices.ConsumeRemainingBytesAsString();
  IsHiveDecimal(text);
  HiveTimeAsIso(is_narrow ? Type::DATE : Type::TIMESTAMP, text);
  const Kind kind = is_narrow ? Type::FLOAT4 : Type::FLOAT8;
  if (const auto number = ReadHiveFloat(kind, text); number && !std::isnan(*number)) {
    Expect(ReadHiveFloat(kind, WriteHiveFloat(kind, *number)) == number,
           "Hive's float is read as it was written");
  }
}

void Damage(Choices& choices, std::string& bytes) {
  while (choices.Often()) {
    const auto at = choices.Between<size_t>(0, bytes.size());
    bytes.replace(at, choices.Between(0, 4), choices.Bytes(4));
  }
}

// Long enough, now and then, to need offsets of four bytes.
std::string ChooseElement(Choices& choices, size_t index) {
  return choices.Bytes(8) + std::string(index < 3 && choices.Rarely() ? 40'000 : 0, 'x');
}

void DecodeArray(Choices& choices) {
  const StoredType element = ChooseStoredType(choices);
  if (element.codec.encoding() != plan::ENCODING_PHOENIX) return;
  const uint32_t width = FixedWidth(element);
  std::vector<std::optional<std::string>> elements;
  while (choices.Often()) {
    if (choices.Seldom()) elements.resize(elements.size() + choices.Between(1, 300));
    std::string& bytes = elements.emplace_back(ChooseElement(choices, elements.size())).value();
    if (width != 0) bytes.resize(width);
  }
  if (choices.Seldom()) elements.emplace_back();
  std::string bytes = JoinPhoenixArray(element, elements);
  Expect(Succeeds([&] { SplitPhoenixArray(element, bytes); }) &&
             SplitPhoenixArray(element, bytes) == elements,
         "an array is read as it was written");
  Damage(choices, bytes);
  SplitPhoenixArray(element, bytes);
}

void DecodeSingleCell(Choices& choices) {
  std::map<uint32_t, std::string> elements;
  const auto last = choices.Between<uint32_t>(1, 12);
  for (uint32_t i = 1; i <= last; ++i) {
    if (choices.Often()) elements[i] = ChooseElement(choices, i);
  }
  std::string cell = JoinSingleCell(elements, last);
  for (uint32_t i = 1; i <= last + 1; ++i) {
    std::optional<std::string_view> found;
    Expect(Succeeds([&] { found = SingleCellElement(cell, i); }) &&
               (elements.contains(i) ? found == elements[i] : !found),
           "a single cell is read as it was written");
  }
  Damage(choices, cell);
  for (uint32_t i = 0; i <= last; ++i) Touch(SingleCellElement(cell, i).value_or(""));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Choices choices(data, size);
  Succeeds([&] {
    choices.PickValueInArray(
        {DecodeCell, DecodeHiveSpelling, DecodeArray, DecodeSingleCell, SplitByTemplate})(choices);
  });
  return 0;
}

}  // namespace hbase_fdw::fuzz
