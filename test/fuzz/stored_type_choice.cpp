// The forms are the product's own list. The rules for the rest follow pg/codec_options.cpp, which
// needs a running PostgreSQL.
#include "stored_type_choice.h"

#include <vector>

#include "core/forms.h"
#include "pg/stored_forms.h"
#include "unit/stored_types.h"

namespace hbase_fdw::fuzz {
namespace {

using plan::Codec;
using plan::Type;

constexpr uint32_t kMaxWidth = 24;

std::vector<StoredForm> AllForms() {
  std::vector<StoredForm> forms;
  std::istringstream names(AllFormNames());
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    forms.push_back(ParseStoredAs(name).value().form);
  }
  return forms;
}

StoredForm ChooseForm(Choices& choices, Kind kind, plan::Encoding& encoding, bool as_long) {
  static const std::vector<StoredForm> kForms = AllForms();
  const StoredForm& form = kForms[choices.Between<size_t>(0, kForms.size() - 1)];
  const plan::Encoding needed = encoding == plan::ENCODING_HIVE && !form.IsIn(encoding)
                                    ? plan::ENCODING_HIVE_BINARY
                                    : encoding;
  if (!form.IsIn(needed) || !form.Holds(kind)) return NearestForm(kind, encoding, as_long);
  encoding = needed;
  return form;
}

void ChooseWidth(Choices& choices, const StoredForm& form, StoredType& stored) {
  Codec& codec = stored.codec;
  if (!form.needs_width && !choices.Seldom()) return;
  const bool is_plain = form.form == Codec::TEXT || form.form == Codec::BYTES;
  const bool can_pad =
      codec.encoding() == plan::ENCODING_PHOENIX ? form.needs_width
      : codec.encoding() == plan::ENCODING_HIVE
          ? form.form != Codec::BYTES
          : codec.encoding() != plan::ENCODING_ORDERED && (Spells(codec) || is_plain);
  if (form.micros_per_unit == kSecond && !Spells(codec)) {
    codec.set_form(Codec::INT32);
  } else if (can_pad) {
    const bool is_uuid = stored.type.kind == Type::UUID && form.form == Codec::BYTES;
    codec.set_width(is_uuid ? kUuidBytes : choices.Between<uint32_t>(1, kMaxWidth));
  }
}

}  // namespace

StoredType ChooseStoredType(Choices& choices, bool as_long) {
  const Kind kind = choices.Between(Type::BOOLEAN, Type::OPAQUE);
  plan::Encoding encoding = choices.Between(plan::ENCODING_TEXT, plan::ENCODING_HIVE);
  const StoredForm form = ChooseForm(choices, kind, encoding, as_long);
  Stored stored(kind, encoding, form.form);
  stored.Unit(form.micros_per_unit).Descending(choices.Often());
  if (form.non_negative) stored.Unsigned();
  if (IsText(kind) && choices.Often()) stored.Precision(choices.Between<int32_t>(1, kMaxWidth));
  ChooseWidth(choices, form, stored);
  const bool is_always_utf8 =
      encoding == plan::ENCODING_ORDERED || encoding == plan::ENCODING_PHOENIX;
  if (IsText(kind) && !is_always_utf8 && choices.Seldom()) stored.In(SomeGbk());
  if (kind == Type::DATE && form.form != Codec::TEXT && choices.Often()) stored.In(Havana());
  return stored;
}

}  // namespace hbase_fdw::fuzz
