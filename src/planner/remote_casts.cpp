// Casts, in the three forms that PostgreSQL gives them: a new label, a function, or through text.
#include "pg/types.h"
#include "planner/remote_expression.h"

extern "C" {
#include <access/transam.h>
#include <parser/parse_coerce.h>
#include <utils/fmgroids.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {
namespace {

using plan::Type;

// date(x) is the same function as x::date. The second argument, if any, is a type modifier.
bool IsBuiltInCast(const FuncExpr* call) noexcept {
  if (call->funcid >= FirstGenbkiObjectId || call->args == NIL) return false;
  if (call->funcformat == COERCE_EXPLICIT_CAST || call->funcformat == COERCE_IMPLICIT_CAST) {
    return true;
  }
  Oid cast = InvalidOid;
  find_coercion_pathway(call->funcresulttype, exprType(Nth<Node>(call->args, 0)), COERCION_EXPLICIT,
                        &cast);
  return cast == call->funcid && list_length(call->args) == 1;
}

bool CastsByFunction(Kind from, Kind to) {
  return (IsNumber(from) && IsNumber(to)) || (IsDateOrTimestamp(from) && IsDateOrTimestamp(to)) ||
         (IsText(from) && IsText(to)) || (from == Type::INT4 && to == Type::BOOLEAN) ||
         (from == Type::BOOLEAN && (to == Type::INT4 || IsText(to)));
}

// The text of a float or a time depends on settings.
bool CastsByText(Kind from, Kind to) {
  return (IsText(from) && IsNumber(to)) ||
         (IsText(to) && (IsInteger(from) || from == Type::NUMERIC || from == Type::UUID));
}

// An explicit cast to varchar(n) or char(n) cuts what an assignment would refuse.
bool CutsText(const FuncExpr* cast) {
  return (cast->funcid == F_VARCHAR_VARCHAR_INT4_BOOL ||
          cast->funcid == F_BPCHAR_BPCHAR_INT4_BOOL) &&
         DatumGetBool(Nth<Const>(cast->args, 2)->constvalue);
}

}  // namespace

RemoteExpression* Translator::TranslateRelabeling(const RelabelType* cast, Kind kind) noexcept {
  const Kind from = KindOfExpression(cast->arg);
  if (from == kind) return Translate(cast->arg);
  if (from == Type::TEXT && kind == Type::CHAR) return Cast(Translate(cast->arg), {kind});
  return RefuseToRun("cast to", format_type_be(cast->resulttype));
}

RemoteExpression* Translator::TranslateCastFunction(const FuncExpr* cast, Kind kind) noexcept {
  if (!IsBuiltInCast(cast) || !CastsByFunction(KindOfExpression(linitial(cast->args)), kind)) {
    return RefuseToRun("function", format_procedure(cast->funcid));
  }
  const ValueType type =
      BaseValueType(cast->funcresulttype, exprTypmod(As<Node>(cast))).value_or(ValueType{kind});
  RemoteExpression* value = Translate(linitial(cast->args));
  if (type.precision && CutsText(cast)) {
    const Const* length = makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                                    Int32GetDatum(*type.precision), false, true);
    value = Call(plan::LEFT, {Type::TEXT}, list_make2(value, Constant(length, Type::INT4)));
  }
  return Cast(value, type);
}

RemoteExpression* Translator::TranslateCastByText(const CoerceViaIO* cast, Kind kind) noexcept {
  if (CastsByText(KindOfExpression(cast->arg), kind)) return Cast(Translate(cast->arg), {kind});
  return RefuseToRun("cast from",
                     psprintf("%s to %s", format_type_be(exprType(As<Node>(cast->arg))),
                              format_type_be(cast->resulttype)));
}

RemoteExpression* Translator::Cast(RemoteExpression* value, ValueType type) noexcept {
  RemoteExpression* cast = Call(plan::CAST, type, list_make1(value));
  if (cast && (type.kind == Type::TIMESTAMPTZ) != (value->type.kind == Type::TIMESTAMPTZ)) {
    cast->zone = RemoteExpression::Zone::kSession;
  }
  return cast;
}

// PostgreSQL compares a date with a timestamp, or either with a timestamptz, as the latter.
RemoteExpression* Translator::WidenTime(RemoteExpression* value, Kind other) noexcept {
  const Kind kind = value->type.kind;
  if (!IsDateOrTimestamp(kind) || !IsTimestamp(other) || kind == other ||
      kind == Type::TIMESTAMPTZ) {
    return value;
  }
  if (value->constant == nullptr) return Cast(value, {other});
  // It stays a constant, so that it can make a key range.
  Oid type = other == Type::TIMESTAMPTZ ? TIMESTAMPTZOID : TIMESTAMPOID;
  if (value->form == RemoteExpression::Form::kConstantArray) type = get_array_type(type);
  Node* constant = As<Node>(value->constant);
  return Constant(coerce_to_target_type(nullptr, constant, exprType(constant), type, -1,
                                        COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1),
                  other, value->form);
}

}  // namespace hbase_fdw
