#include "planner/bytewise_equality.h"

#include "pg/server_encoding.h"
#include "pg/types.h"

extern "C" {
#include <utils/typcache.h>
}

namespace hbase_fdw {

using plan::Type;

bool IsEqualOnlyBytewise(const Expr* expression, const SortGroupClause* clause) noexcept {
  const Node* node = As<Node>(expression);
  int32 modifier = exprTypmod(node);
  const Oid type = getBaseTypeAndTypmod(exprType(node), &modifier);
  if (clause->eqop != lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr) return false;
  const Kind kind = KindOf(type);
  if (IsText(kind)) {
    // Trailing blanks do not count in a char, but values of one length have them all. In another
    // encoding, a row that is handed back may have text that regions have no bytes for.
    return (kind == Type::TEXT || modifier >= 0) && IsDatabaseUtf8() &&
           OidIsValid(exprCollation(node)) && get_collation_isdeterministic(exprCollation(node));
  }
  return IsInteger(kind) || IsDateOrTimestamp(kind) || kind == Type::BOOLEAN ||
         kind == Type::BYTEA || kind == Type::UUID || kind == Type::TIME || kind == Type::ENUM;
}

}  // namespace hbase_fdw
