#include "pg/codec_resolver.h"

#include <fmt/format.h>

#include "core/characters.h"
#include "pg/codec_details.h"
#include "pg/codec_options.h"
#include "pg/guard.h"
#include "pg/server_encoding.h"
#include "pg/stored_forms.h"
#include "pg/time_zone.h"
#include "pg/types.h"

extern "C" {
#include <catalog/pg_enum.h>
#include <datatype/timestamp.h>
#include <utils/catcache.h>
#include <utils/syscache.h>
}

namespace hbase_fdw {
namespace {

using plan::Codec;
using plan::TimeField;
using plan::Type;

plan::Encoding EncodingOf(const Options& column, const Options& table) {
  return EncodingOption(column).value_or(EncodingOption(table).value_or(plan::ENCODING_TEXT));
}

List* EnumLabels(Oid type_id) noexcept {
  CatCList* rows = SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(type_id));
  List* labels = NIL;
  for (int i = 0; i < rows->n_members; ++i) {
    labels = lappend(labels, Allocate(*As<FormData_pg_enum>(GETSTRUCT(&rows->members[i]->tuple))));
  }
  ReleaseSysCacheList(rows);
  return labels;
}

// The regions read the day of a date, the time of day of a time, and either of a timestamp.
bool LayoutSuits(const TimeFormat& format, Kind kind) {
  const auto is_date_field = [](const TimeField& field) {
    return field.has_unit() && field.unit() <= TimeField::DAY;
  };
  const auto is_time_field = [](const TimeField& field) { return field.unit() >= TimeField::HOUR; };
  if (kind == Type::TIME) {
    return !format.layout.empty() && std::ranges::none_of(format.layout, is_date_field);
  }
  return format.Has(TimeField::YEAR) &&
         (kind != Type::DATE || std::ranges::none_of(format.layout, is_time_field));
}

// Of a type that is not an array.
class Resolver {
 public:
  Resolver(Oid type_id, int32 type_modifier, const Options& column, const Options& table,
           const CodecRole& role)
      : column_(column), table_(table), role_(role), result_{type_id, type_modifier, {}, nullptr} {}

  ColumnCodec Resolve() && {
    ChooseType();
    if (role_.is_cell_timestamp) {
      ChooseCellTimestamp();
    } else if (role_.is_name) {
      if (kind() != Type::BYTEA && !IsText(kind())) RefuseType("a name", "text or bytea");
      codec().set_encoding(plan::ENCODING_TEXT);
      SetForm(NearestForm(kind(), plan::ENCODING_TEXT, false));
      ChooseCharset();
    } else {
      ChooseForm();
      ChooseFormat();
      ChooseCharset();
      ChooseTimeZone();
      codec().set_descending(column_.Flag("descending").value_or(false));
    }
    ApplyRole();
    result_.details = std::make_shared<const CodecDetails>(std::move(details_));
    return std::move(result_);
  }

 private:
  [[nodiscard]] Kind kind() const { return result_.stored.type.kind; }
  Codec& codec() { return result_.stored.codec; }

  [[noreturn]] void RefuseType(std::string_view what, std::string_view types) const {
    RefuseDefinition(fmt::format("type {} cannot hold {}", result_.TypeName(), what),
                     fmt::format("Declare it as {}.", types));
  }

  // The options that decide, or null if the option does not apply. Only a table may set it then.
  const Options* Applying(std::string_view name, bool applies, std::string_view to_what) const {
    const bool is_own = column_.Text(name).has_value();
    if (applies) return is_own ? &column_ : &table_;
    if (!is_own) return nullptr;
    RefuseDefinition(
        fmt::format(R"(option "{}" does not apply)", name),
        fmt::format("It is for {}. Drop it, or change the column's other options.", to_what));
  }

  void ChooseType() {
    const auto type = CallPostgres(
        [&]() noexcept { return ColumnValueType(result_.type_id, result_.type_modifier); });
    if (!type) {
      throw Error(sqlstate::kFeatureNotSupported,
                  fmt::format("type {} is not supported", result_.TypeName()), "",
                  "Declare it as text or bytea, and cast it in a view.");
    }
    result_.stored.type = *type;
    // An interval's modifier names fields, which a plan cannot say.
    codec().set_opaque(kind() == Type::OPAQUE ||
                       (kind() == Type::INTERVAL && result_.type_modifier >= 0));
    codec().set_ascii_only(!IsDatabaseUtf8() && (IsText(kind()) || kind() == Type::ENUM));
    if (kind() != Type::ENUM) return;
    const List* labels = CallPostgres([&]() noexcept { return EnumLabels(result_.type_id); });
    for (const FormData_pg_enum* row : Items<FormData_pg_enum>(labels)) {
      plan::Label& label = *codec().add_labels();
      label.set_text(ToUtf8(NameStr(row->enumlabel)));
      label.set_oid(row->oid);
    }
  }

  void ChooseCellTimestamp() {
    if (kind() != Type::INT8 && !IsTimestamp(kind())) {
      RefuseType("a cell's timestamp", "bigint, timestamp or timestamptz");
    }
    codec().set_encoding(plan::ENCODING_BINARY);
    SetForm(NearestForm(kind(), plan::ENCODING_BINARY, true));
  }

  void SetForm(const StoredForm& form) {
    codec().set_form(form.form);
    codec().set_micros_per_unit(form.micros_per_unit);
    codec().set_non_negative(form.non_negative);
  }

  void ChooseForm() {
    const plan::Encoding encoding = EncodingOf(column_, table_);
    codec().set_encoding(encoding);
    codec().set_empty_is_null(encoding == plan::ENCODING_PHOENIX);
    std::optional<StoredAs> stored_as = StoredAsOption(column_);
    if (!stored_as && encoding == plan::ENCODING_PHOENIX && kind() == Type::CHAR &&
        result_.stored.type.precision) {
      stored_as = ParseStoredAs("CHAR");
    }
    if (!stored_as) {
      // Text that has a pattern is text under any encoding.
      const StoredForm form = column_.Text("format") && kind() != Type::BYTEA
                                  ? NearestForm(Type::TEXT, encoding, false)
                                  : NearestForm(kind(), encoding, role_.from_max);
      SetForm(form);
      ChooseWidth(form, std::nullopt);
      return;
    }
    const StoredForm& form = stored_as->form;
    if (encoding == plan::ENCODING_HIVE && !form.IsIn(encoding)) {
      codec().set_encoding(plan::ENCODING_HIVE_BINARY);
    }
    if (!form.IsIn(codec().encoding()) || !form.Holds(kind())) RefuseForm(form, encoding);
    SetForm(form);
    ChooseWidth(form, stored_as->width);
  }

  [[noreturn]] void RefuseForm(const StoredForm& form, plan::Encoding encoding) const {
    const std::string names = FormNames(encoding, kind());
    std::string hint = names.empty() ? R"(Drop the option "stored_as".)"
                                     : fmt::format("Valid values here are: {}.", names);
    for (const plan::Encoding other :
         {plan::ENCODING_BINARY, plan::ENCODING_ORDERED, plan::ENCODING_PHOENIX}) {
      if (!form.IsIn(other) || !form.Holds(kind())) continue;
      hint += fmt::format(R"( Or set the option "encoding" to '{}'.)", EncodingName(other));
      break;
    }
    RefuseDefinition(fmt::format("encoding '{}' cannot store type {} as '{}'",
                                 EncodingName(encoding), result_.TypeName(), form.name),
                     hint);
  }

  void ChooseWidth(const StoredForm& form, std::optional<uint32_t> named_width) {
    std::optional<uint32_t> width = ColumnWidthOption(column_);
    if (width && named_width && width != named_width) {
      RefuseDefinition(R"(options "stored_as" and "width" give different widths)",
                       "Drop one of them.");
    }
    if (!width) width = named_width;
    const plan::Encoding encoding = codec().encoding();
    const bool is_spelt = encoding == plan::ENCODING_TEXT || encoding == plan::ENCODING_HIVE;
    if (form.needs_width && !width) {
      if (kind() == Type::UUID) width = form.form == Codec::TEXT ? 2 * kUuidBytes + 4 : kUuidBytes;
      if (IsText(kind())) width = result_.stored.type.precision;
      if (!width) {
        RefuseDefinition(fmt::format("Phoenix's {} needs a width", form.name),
                         R"(Set the option "width".)");
      }
    }
    if (!width) return;
    if (form.micros_per_unit == USECS_PER_SEC && !is_spelt && width == sizeof(int32_t)) {
      codec().set_form(Codec::INT32);
      return;
    }
    const bool is_plain = form.form == Codec::TEXT || form.form == Codec::BYTES;
    const bool can_pad = encoding == plan::ENCODING_PHOENIX ? form.needs_width
                         : encoding == plan::ENCODING_HIVE
                             ? form.form != Codec::BYTES
                             : encoding != plan::ENCODING_ORDERED && (is_spelt || is_plain);
    Applying(
        "width", can_pad,
        "plain text, digits and bytes, Phoenix's CHAR and BINARY, and epoch_seconds in 4 bytes");
    if (kind() == Type::UUID && form.form == Codec::BYTES && width != kUuidBytes) {
      RefuseDefinition("a uuid has 16 bytes",
                       R"(Correct the option "width", or declare the column as bytea.)");
    }
    codec().set_width(*width);
  }

  void ChooseFormat() {
    const bool applies =
        codec().form() == Codec::TEXT && (IsDateOrTimestamp(kind()) || kind() == Type::TIME);
    if (!Applying("format", applies, "dates and times that are stored as text")) return;
    details_.format = FormatOption(column_);
    if (!details_.format) return;
    if (details_.format->has_offset && kind() != Type::TIMESTAMPTZ) {
      RefuseType("the offset that its format has", "timestamptz");
    }
    if (!LayoutSuits(*details_.format, kind())) details_.format->layout.clear();
    codec().mutable_layout()->Add(details_.format->layout.begin(), details_.format->layout.end());
    codec().set_opaque(codec().layout().empty());
  }

  void ChooseCharset() {
    const bool has_words = IsText(kind()) || kind() == Type::ENUM || kind() == Type::OPAQUE ||
                           details_.format.has_value();
    const bool is_always_utf8 = codec().encoding() == plan::ENCODING_ORDERED ||
                                codec().encoding() == plan::ENCODING_PHOENIX;
    if (column_.Text("charset") && CharsetOption(column_) == nullptr) return;
    const Options* options = Applying("charset", has_words && !is_always_utf8,
                                      "text under the encodings text, binary and hive");
    details_.charset = options ? CharsetOption(*options) : nullptr;
    if (details_.charset == nullptr) return;
    if (!details_.format) {
      result_.stored.charset = &details_.charset->Table();
    } else if (!IsAscii(details_.format->pattern)) {
      codec().clear_layout();
      codec().set_opaque(true);
    }
  }

  void ChooseTimeZone() {
    const bool applies =
        codec().form() == Codec::TEXT ? kind() == Type::TIMESTAMPTZ : kind() == Type::DATE;
    const Options* options = Applying(
        "time_zone", applies, "a timestamptz that is stored as text, and a date that is not");
    details_.time_zone = options ? TimeZoneOption(*options) : nullptr;
    if (details_.time_zone != nullptr) result_.stored.time_zone = OffsetsOf(details_.time_zone);
  }

  void ApplyRole() {
    codec().set_canonical(role_.canonical);
    codec().set_reversed(role_.reversed);
    codec().set_from_max(role_.from_max);
    if (role_.from_max && codec().form() != Codec::INT64) {
      RefuseDefinition(
          "reverse_long needs a value that is stored as a 64-bit integer",
          R"(Use it on an integer, a date or a timestamp, with no "format", and with no )"
          R"("stored_as" or one of 64 bits, such as 'int64' or 'epoch_millis'.)");
    }
  }

  const Options& column_;
  const Options& table_;
  const CodecRole& role_;
  ColumnCodec result_;
  CodecDetails details_;
};

ColumnCodec ResolveArray(ColumnCodec array, Oid element_type, const Options& column,
                         const Options& table, const CodecRole& role) {
  if (EncodingOf(column, table) != plan::ENCODING_PHOENIX || role.is_name ||
      role.is_cell_timestamp || role.reversed || role.from_max) {
    throw Error(sqlstate::kFeatureNotSupported,
                fmt::format("type {} is not supported here", array.TypeName()), "",
                "Only encoding 'phoenix' has arrays. Declare it as text or bytea, and cast it in "
                "a view.");
  }
  CodecDetails details;
  const Codec& element =
      details.element
          .emplace(Resolver(element_type, array.type_modifier, column, table, {}).Resolve())
          .stored.codec;
  Codec& codec = array.stored.codec;
  codec.set_encoding(plan::ENCODING_PHOENIX);
  codec.set_form(Codec::BYTES);
  codec.set_descending(element.descending());
  codec.set_empty_is_null(true);
  codec.set_canonical(role.canonical);
  codec.set_opaque(true);
  array.details = std::make_shared<const CodecDetails>(std::move(details));
  return array;
}

}  // namespace

ColumnCodec ResolveCodec(Oid type_id, int32 type_modifier, const Options& column,
                         const Options& table, const CodecRole& role) {
  const Oid element_type = CallPostgres([&]() noexcept { return get_element_type(type_id); });
  if (element_type != InvalidOid) {
    return ResolveArray({type_id, type_modifier, {{Type::OPAQUE}}, nullptr}, element_type, column,
                        table, role);
  }
  ColumnCodec codec = Resolver(type_id, type_modifier, column, table, role).Resolve();
  if (const auto stored_as = StoredAsOption(column); stored_as && stored_as->is_array) {
    RefuseDefinition(fmt::format("type {} cannot hold an array", codec.TypeName()),
                     fmt::format("Declare it as {}[].", codec.TypeName()));
  }
  return codec;
}

}  // namespace hbase_fdw
