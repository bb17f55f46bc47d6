// The functions and operators that regions run. A new one is a line here and a kernel in Java.
#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "pg/types.h"
#include "planner/remote_expression.h"

extern "C" {
#include <access/transam.h>
#include <utils/fmgroids.h>
#include <utils/regproc.h>
}

namespace hbase_fdw {

struct KnownFunction {
  Oid id;
  plan::Function function;
  unsigned traits = 0;
};

namespace {

using plan::Type;

using Zone = RemoteExpression::Zone;

enum Trait : uint8_t {
  kSwapped = 1U << 0U,      // regions take its two arguments in the other order
  kTakesUnit = 1U << 1U,    // as its first argument, which must be a constant
  kTakesZone = 1U << 2U,    // as its last, likewise
  kSearches = 1U << 3U,     // and so needs a collation whose equality is bytewise
  kChangesCase = 1U << 4U,  // and so needs one that does it as ASCII does
};

// An operator is listed by its function. The planner has already inlined those written in SQL, such
// as round(numeric) and interval + date.
constexpr auto kFunctions = std::to_array<KnownFunction>({
    {F_DATE_TRUNC_TEXT_TIMESTAMP, plan::DATE_TRUNC, kTakesUnit},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ, plan::DATE_TRUNC, kTakesUnit},
    {F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT, plan::DATE_TRUNC, kTakesUnit | kTakesZone},
    {F_EXTRACT_TEXT_DATE, plan::EXTRACT, kTakesUnit},
    {F_EXTRACT_TEXT_TIMESTAMP, plan::EXTRACT, kTakesUnit},
    {F_EXTRACT_TEXT_TIMESTAMPTZ, plan::EXTRACT, kTakesUnit},
    {F_EXTRACT_TEXT_INTERVAL, plan::EXTRACT, kTakesUnit},
    {F_DATE_PART_TEXT_TIMESTAMP, plan::EXTRACT, kTakesUnit},
    {F_DATE_PART_TEXT_TIMESTAMPTZ, plan::EXTRACT, kTakesUnit},
    {F_DATE_PART_TEXT_INTERVAL, plan::EXTRACT, kTakesUnit},
    {F_TIMEZONE_TEXT_TIMESTAMP, plan::AT_TIME_ZONE, kSwapped | kTakesZone},
    {F_TIMEZONE_TEXT_TIMESTAMPTZ, plan::AT_TIME_ZONE, kSwapped | kTakesZone},
    {F_TIMEZONE_INTERVAL_TIMESTAMP, plan::AT_TIME_ZONE, kSwapped | kTakesZone},
    {F_TIMEZONE_INTERVAL_TIMESTAMPTZ, plan::AT_TIME_ZONE, kSwapped | kTakesZone},
    {F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP, plan::DATE_BIN},
    {F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ, plan::DATE_BIN},
    {F_TO_TIMESTAMP_FLOAT8, plan::TO_TIMESTAMP},

    {F_DATE_PLI, plan::ADD},
    {F_DATE_PL_INTERVAL, plan::ADD},
    {F_TIMESTAMP_PL_INTERVAL, plan::ADD},
    {F_TIMESTAMPTZ_PL_INTERVAL, plan::ADD},
    {F_INTERVAL_PL, plan::ADD},
    {F_DATE_MI, plan::SUBTRACT},
    {F_DATE_MII, plan::SUBTRACT},
    {F_DATE_MI_INTERVAL, plan::SUBTRACT},
    {F_TIMESTAMP_MI, plan::SUBTRACT},
    {F_TIMESTAMP_MI_INTERVAL, plan::SUBTRACT},
    {F_TIMESTAMPTZ_MI, plan::SUBTRACT},
    {F_TIMESTAMPTZ_MI_INTERVAL, plan::SUBTRACT},
    {F_INTERVAL_MI, plan::SUBTRACT},
    {F_INTERVAL_MUL, plan::MULTIPLY},
    {F_MUL_D_INTERVAL, plan::MULTIPLY, kSwapped},
    {F_INTERVAL_DIV, plan::DIVIDE},
    {F_INTERVAL_UM, plan::NEGATE},

    {F_ROUND_FLOAT8, plan::ROUND},
    {F_ROUND_NUMERIC_INT4, plan::ROUND},
    {F_TRUNC_FLOAT8, plan::TRUNC},
    {F_TRUNC_NUMERIC_INT4, plan::TRUNC},
    {F_FLOOR_FLOAT8, plan::FLOOR},
    {F_FLOOR_NUMERIC, plan::FLOOR},
    {F_CEIL_FLOAT8, plan::CEIL},
    {F_CEIL_NUMERIC, plan::CEIL},
    {F_CEILING_FLOAT8, plan::CEIL},
    {F_CEILING_NUMERIC, plan::CEIL},
    {F_ABS_INT2, plan::ABS},
    {F_ABS_INT4, plan::ABS},
    {F_ABS_INT8, plan::ABS},
    {F_ABS_FLOAT4, plan::ABS},
    {F_ABS_FLOAT8, plan::ABS},
    {F_ABS_NUMERIC, plan::ABS},
    {F_SIGN_FLOAT8, plan::SIGN},
    {F_SIGN_NUMERIC, plan::SIGN},
    {F_MOD_INT2_INT2, plan::MODULO},
    {F_MOD_INT4_INT4, plan::MODULO},
    {F_MOD_INT8_INT8, plan::MODULO},
    {F_MOD_NUMERIC_NUMERIC, plan::MODULO},
    {F_DIV, plan::DIV},
    {F_WIDTH_BUCKET_FLOAT8_FLOAT8_FLOAT8_INT4, plan::WIDTH_BUCKET},
    {F_WIDTH_BUCKET_NUMERIC_NUMERIC_NUMERIC_INT4, plan::WIDTH_BUCKET},

    {F_LOWER_TEXT, plan::LOWER, kChangesCase},
    {F_UPPER_TEXT, plan::UPPER, kChangesCase},
    {F_LENGTH_TEXT, plan::LENGTH},
    {F_LENGTH_BPCHAR, plan::LENGTH},
    {F_CHAR_LENGTH_TEXT, plan::LENGTH},
    {F_CHAR_LENGTH_BPCHAR, plan::LENGTH},
    {F_CHARACTER_LENGTH_TEXT, plan::LENGTH},
    {F_CHARACTER_LENGTH_BPCHAR, plan::LENGTH},
    {F_LENGTH_BYTEA, plan::OCTET_LENGTH},
    {F_OCTET_LENGTH_BYTEA, plan::OCTET_LENGTH},
    {F_OCTET_LENGTH_TEXT, plan::OCTET_LENGTH},
    {F_OCTET_LENGTH_BPCHAR, plan::OCTET_LENGTH},
    {F_SUBSTR_TEXT_INT4, plan::SUBSTR},
    {F_SUBSTR_TEXT_INT4_INT4, plan::SUBSTR},
    {F_SUBSTRING_TEXT_INT4, plan::SUBSTR},
    {F_SUBSTRING_TEXT_INT4_INT4, plan::SUBSTR},
    {F_LEFT, plan::LEFT},
    {F_RIGHT, plan::RIGHT},
    {F_BTRIM_TEXT, plan::BTRIM},
    {F_BTRIM_TEXT_TEXT, plan::BTRIM},
    {F_LTRIM_TEXT, plan::LTRIM},
    {F_LTRIM_TEXT_TEXT, plan::LTRIM},
    {F_RTRIM_TEXT, plan::RTRIM},
    {F_RTRIM_TEXT_TEXT, plan::RTRIM},
    {F_STRPOS, plan::STRPOS, kSearches},
    {F_POSITION_TEXT_TEXT, plan::STRPOS, kSearches},
    {F_STARTS_WITH, plan::STARTS_WITH, kSearches},
    {F_SPLIT_PART, plan::SPLIT_PART, kSearches},
    {F_REPLACE, plan::REPLACE, kSearches},
    {F_TEXTCAT, plan::CONCATENATE},
});

// On numbers these have a function for each pair of types, so they go by name.
constexpr auto kArithmetic = std::to_array<std::pair<std::string_view, plan::Function>>({
    {"+", plan::ADD},
    {"-", plan::SUBTRACT},
    {"*", plan::MULTIPLY},
    {"/", plan::DIVIDE},
    {"%", plan::MODULO},
});

const KnownFunction* FindFunction(Oid function_id) {
  const auto* known = std::ranges::find(kFunctions, function_id, &KnownFunction::id);
  return known == kFunctions.end() ? nullptr : known;
}

plan::Function ArithmeticOf(Oid operator_id) noexcept {
  const auto* found =
      std::ranges::find(kArithmetic, BuiltInName(operator_id), [](auto row) { return row.first; });
  return found == kArithmetic.end() ? plan::FUNCTION_UNSPECIFIED : found->second;
}

Zone ZoneOf(const KnownFunction& known, const List* arguments) {
  if ((known.traits & kTakesZone) != 0) return Zone::kLastArgument;
  for (const auto* argument : Items<RemoteExpression>(arguments)) {
    if (argument->type.kind == Type::TIMESTAMPTZ) return Zone::kSession;
  }
  return Zone::kNone;
}

}  // namespace

std::string_view BuiltInName(Oid operator_id) noexcept {
  return operator_id < FirstGenbkiObjectId ? get_opname(operator_id) : "";
}

RemoteExpression* Translator::TranslateOperator(const OpExpr* call, Kind kind) noexcept {
  if (IsComparisonOrLike(call->opno)) return TranslateComparison(call);
  if (const KnownFunction* known = FindFunction(get_opcode(call->opno))) {
    return Apply(*known, call->args, call->inputcollid, kind);
  }
  const plan::Function arithmetic = ArithmeticOf(call->opno);
  const Node* last = As<Node>(llast(call->args));
  if (arithmetic && IsNumber(kind) && AreOneFamily(kind, KindOfExpression(linitial(call->args))) &&
      AreOneFamily(kind, KindOfExpression(last))) {
    if (list_length(call->args) == 2) return Call(arithmetic, {kind}, TranslateAll(call->args));
    if (arithmetic == plan::ADD) return Translate(last);
    return Call(plan::NEGATE, {kind}, TranslateAll(call->args));
  }
  return RefuseToRun("operator", format_operator(call->opno));
}

RemoteExpression* Translator::TranslateFunction(const FuncExpr* call, Kind kind) noexcept {
  const KnownFunction* known = FindFunction(call->funcid);
  return known ? Apply(*known, call->args, call->inputcollid, kind)
               : TranslateCastFunction(call, kind);
}

RemoteExpression* Translator::Apply(const KnownFunction& known, const List* arguments,
                                    Oid collation, Kind kind) noexcept {
  const auto has = [&](Trait trait) { return (known.traits & trait) != 0; };
  if (has(kSearches) && !EqualsBytewise(collation)) return nullptr;
  if (has(kChangesCase) && !FoldsAsciiAsUsual(collation)) return nullptr;
  if (has(kSwapped)) arguments = list_make2(lsecond(arguments), linitial(arguments));
  RemoteExpression* call = Call(known.function, {kind}, TranslateAll(arguments));
  if (call == nullptr) return nullptr;

  const RemoteExpression* first = call->Argument(0);
  const RemoteExpression* last = call->Argument(list_length(arguments) - 1);
  const bool unit_varies = has(kTakesUnit) && first->form != Form::kConstant;
  if (unit_varies || (has(kTakesZone) && last->form != Form::kConstant)) {
    return Refuse(psprintf("Regions run %s only if the %s is the same for every row.",
                           get_func_name(known.id), unit_varies ? "unit" : "time zone"));
  }
  // The usual way to make buckets. The whole quotient would seldom fit in 64 bits.
  if (known.id == F_FLOOR_NUMERIC && first->function == plan::DIVIDE) {
    return Call(plan::FLOOR_DIVIDE, {kind}, first->arguments);
  }
  call->zone = ZoneOf(known, call->arguments);
  return call;
}

}  // namespace hbase_fdw
