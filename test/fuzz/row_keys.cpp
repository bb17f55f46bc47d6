#include "row_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/row_key_salts.h"
#include "core/row_key_template.h"
#include "stored_type_choice.h"

namespace hbase_fdw::fuzz {
namespace {

// Pieces of valid templates, between which anything may stand.
std::string ChooseTemplate(Choices& choices) {
  std::string text;
  for (int column = 0; choices.Often(); ++column) {
    text +=
        fmt::format(fmt::runtime(choices.PickValueInArray(
                        {"{{c{}}}", R"({{"c""{}"}})", "{{reverse(c{})}}", "{{reverse_long(c{})}}",
                         "|", "\\x00", "{{md5_hex(c0, c{}, 3)}}", "{{md5(c{}, 2)}}",
                         "{{mod(c{}, 7)}}", "{{mod_text(c{}, 12, 0)}}", "{{phoenix_salt(4)}}",
                         "{{any_byte(3)}}", R"({{any_of(a..c, 08..0c, "x")}})"})),
                    column);
  }
  while (choices.Seldom()) {
    const auto at = choices.Between<size_t>(0, text.size());
    text.replace(at, choices.Between(0, 3), choices.Bytes(24));
  }
  return text;
}

StoredType ChooseKeyType(Choices& choices, const TemplatePiece& piece) {
  StoredType stored = ChooseStoredType(choices, piece.IsReversedLong());
  stored.codec.set_canonical(true);
  stored.codec.set_reversed(piece.IsReversed());
  stored.codec.set_from_max(piece.IsReversedLong() && stored.codec.form() == plan::Codec::INT64);
  return stored;
}

// As pg/row_key_mapping.cpp makes it. Nothing where that would refuse the table.
std::optional<RowKeyLayout> ChooseLayout(Choices& choices, std::span<const TemplatePiece> pieces) {
  RowKeyLayout layout;
  for (const TemplatePiece& piece : pieces) {
    KeyPiece& place = layout.emplace_back();
    if (piece.is_column) place.stored = ChooseKeyType(choices, piece);
    if (!piece.is_column && !piece.salt) place.literal = piece.text;
    place.salt = piece.salt;
    place.md5 = [](std::string_view bytes) { return fmt::format("{:16}", bytes.size()); };
  }
  const auto column = std::ranges::find_if(pieces, &TemplatePiece::is_column);
  const auto field = static_cast<size_t>(column - pieces.begin());
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].salt_columns.empty()) continue;
    if (column == pieces.end()) return std::nullopt;
    if (pieces[i].salt->modulus != 0 && !HoldsWholeNumber(layout[field].stored))
      return std::nullopt;
    layout[i].salt_inputs.push_back({field, layout[field].stored});
  }
  ImplySeparators(layout, choices.Often());
  for (size_t i = 0; i + 1 < layout.size(); ++i) {
    if (layout[i].IsOpenEnded() && !layout[i + 1].IsLiteral()) return std::nullopt;
  }
  return layout;
}

std::optional<std::vector<std::string>> Split(const RowKeyLayout& layout, std::string_view key) {
  std::vector<std::string_view> parts(layout.size());
  if (!SplitRowKey(layout, key, parts)) return std::nullopt;
  return std::vector<std::string>(parts.begin(), parts.end());
}

// Its literals are mostly in place, or few keys would fit.
std::string ChooseKey(Choices& choices, const RowKeyLayout& layout) {
  std::string key;
  for (const KeyPiece& piece : layout) {
    if (choices.Seldom() || (!piece.IsLiteral() && piece.Width() == 0)) {
      key += choices.Bytes(24) + (choices.Often() ? piece.separator : "");
    } else {
      key += piece.IsLiteral() ? piece.literal : choices.ConsumeBytesAsString(piece.Width());
    }
  }
  return key;
}

}  // namespace

void SplitByTemplate(Choices& choices) {
  const std::vector<TemplatePiece> pieces = ParseRowKeyTemplate(ChooseTemplate(choices));
  // Renaming a column writes the option anew.
  std::vector<TemplatePiece> again;
  Succeeds([&] { again = ParseRowKeyTemplate(FormatRowKeyTemplate(pieces)); });
  Expect(again == pieces, "a template is read as it was written");

  const std::optional<RowKeyLayout> layout = ChooseLayout(choices, pieces);
  const auto parts = layout ? Split(*layout, ChooseKey(choices, *layout)) : std::nullopt;
  if (!parts) return;
  for (size_t i = 0; i < layout->size(); ++i) {
    const std::optional<std::string> salt = ComputeSalt(*layout, i, *parts);
    const uint32_t width = (*layout)[i].Width();
    Expect(!salt || width == 0 || salt->size() == width, "a salt fills its place");
    if (pieces[i].is_column) CheckKeyPart(*layout, i, (*parts)[i]);
  }
  Expect(Split(*layout, JoinRowKey(*layout, *parts)) == parts, "a key splits as it was joined");
}

}  // namespace hbase_fdw::fuzz
