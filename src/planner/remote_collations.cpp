// What regions can do with text under a collation. They know only bytes, and ASCII's two cases.
#include <array>
#include <numeric>
#include <string_view>

#include "planner/remote_expression.h"

#include "pg/versions.h"

extern "C" {
#include <utils/formatting.h>
}

namespace hbase_fdw {

// If the arguments' collations conflict, PostgreSQL raises an error for the first row.
bool Translator::IsDetermined(Oid collation) noexcept {
  if (OidIsValid(collation)) return true;
  Refuse("The text has no one collation. Choose one with COLLATE.");
  return false;
}

bool Translator::EqualsBytewise(Oid collation) noexcept {
  if (!IsDetermined(collation)) return false;
  if (get_collation_isdeterministic(collation)) return true;
  Refuse(psprintf("Regions cannot compare text under the nondeterministic collation \"%s\".",
                  get_collation_name(collation)));
  return false;
}

bool Translator::OrdersBytewise(Oid collation, const RemoteExpression* value) noexcept {
  if (value->is_name) {
    RefuseName();
    return false;
  }
  if (value->type.kind == plan::Type::ENUM) {
    Refuse("Regions do not know the order of an enum's labels. Use = or IN instead.");
    return false;
  }
  if (!IsText(value->type.kind) || SortsBytewise(collation)) return true;
  const char* remedy = "add COLLATE \"C\" to the expression";
  if (value->form == Form::kColumn && value->column != InvalidAttrNumber) {
    Oid type = InvalidOid;
    int32 modifier = -1;
    Oid declared_collation = InvalidOid;
    get_atttypetypmodcoll(relation_id_, value->column, &type, &modifier, &declared_collation);
    remedy = psprintf("%s, or run ALTER FOREIGN TABLE %s ALTER %s TYPE %s COLLATE \"C\"", remedy,
                      DatumGetCString(DirectFunctionCall1(regclassout, relation_id_)),
                      quote_identifier(get_attname(relation_id_, value->column, false)),
                      format_type_with_typemod(type, modifier));
  }
  Refuse(psprintf("Regions order text only by its bytes. If that order will do, %s.", remedy));
  return false;
}

// Turkish, for one, does not pair I with i.
bool Translator::FoldsAsciiAsUsual(Oid collation) noexcept {
  if (!IsDetermined(collation)) return false;
  std::array<char, 127> ascii{};
  std::iota(ascii.begin(), ascii.end(), '\1');
  const char* text = ascii.data();
  const size_t size = ascii.size();
  if (std::string_view(str_tolower(text, size, collation)) == asc_tolower(text, size) &&
      std::string_view(str_toupper(text, size, collation)) == asc_toupper(text, size)) {
    return true;
  }
  Refuse(psprintf(
      "Regions change case by ASCII's rules, which the collation \"%s\" does not follow. If those "
      "will do, add COLLATE \"C\" to the expression.",
      get_collation_name(collation)));
  return false;
}

}  // namespace hbase_fdw
