#include "pg/types.h"

namespace hbase_fdw {
namespace {

using plan::Type;

ValueType NumericType(int32 type_modifier) {
  if (type_modifier < VARHDRSZ) return {Type::NUMERIC};
  // The precision is in the high half, and the scale in the low 11 bits, signed.
  const int32 bits = type_modifier - VARHDRSZ;
  return {Type::NUMERIC, bits >> 16, ((bits & 0x7FF) ^ 1024) - 1024};
}

ValueType WithPrecision(Kind kind, int32 precision) {
  return {kind, precision < 0 ? std::nullopt : std::optional(precision)};
}

}  // namespace

std::optional<ValueType> BaseValueType(Oid type_id, int32 type_modifier) {
  switch (type_id) {
    case BOOLOID:
      return ValueType{Type::BOOLEAN};
    case INT2OID:
      return ValueType{Type::INT2};
    case INT4OID:
      return ValueType{Type::INT4};
    case INT8OID:
      return ValueType{Type::INT8};
    case FLOAT4OID:
      return ValueType{Type::FLOAT4};
    case FLOAT8OID:
      return ValueType{Type::FLOAT8};
    case NUMERICOID:
      return NumericType(type_modifier);
    case TEXTOID:
      return ValueType{Type::TEXT};
    case VARCHAROID:
      return WithPrecision(Type::TEXT, type_modifier - VARHDRSZ);
    case BPCHAROID:
      return WithPrecision(Type::CHAR, type_modifier - VARHDRSZ);
    case BYTEAOID:
      return ValueType{Type::BYTEA};
    case UUIDOID:
      return ValueType{Type::UUID};
    case DATEOID:
      return ValueType{Type::DATE};
    case TIMESTAMPOID:
      return WithPrecision(Type::TIMESTAMP, type_modifier);
    case TIMESTAMPTZOID:
      return WithPrecision(Type::TIMESTAMPTZ, type_modifier);
    default:
      return std::nullopt;
  }
}

std::optional<ValueType> ColumnValueType(Oid type_id, int32 type_modifier) noexcept {
  if (const auto type = BaseValueType(type_id, type_modifier)) return type;
  if (type_id == TIMEOID) return WithPrecision(Type::TIME, type_modifier);
  if (type_id == INTERVALOID) return ValueType{Type::INTERVAL};
  if (type_id == JSONOID || type_id == JSONBOID) return ValueType{Type::OPAQUE};
  return type_is_enum(type_id) ? std::optional(ValueType{Type::ENUM}) : std::nullopt;
}

Kind KindOf(Oid type_id) noexcept {
  const Kind kind = ColumnValueType(getBaseType(type_id), -1).value_or(ValueType{}).kind;
  return kind == Type::OPAQUE ? Type::KIND_UNSPECIFIED : kind;
}

Kind KindOfExpression(const void* expression) noexcept {
  return KindOf(exprType(As<Node>(expression)));
}

Datum ParseLiteral(Oid type_id, const char* text, int32 type_modifier) noexcept {
  Oid input = InvalidOid;
  Oid parameter = InvalidOid;
  getTypeInputInfo(type_id, &input, &parameter);
  return OidInputFunctionCall(input, pstrdup(text), parameter, type_modifier);
}

}  // namespace hbase_fdw
