#include "pg/functions/function_call.h"

#include <fmt/format.h>

#include "client/bytes.h"
#include "pg/datum.h"
#include "pg/json_string.h"

extern "C" {
#include <funcapi.h>
#include <mb/pg_wchar.h>
#include <tcop/utility.h>
#include <utils/array.h>
#include <utils/jsonb.h>
#include <utils/tuplestore.h>
}

namespace hbase_fdw {
namespace {

Datum TextDatum(const std::string& text) {
  const bool is_valid = CallPostgres(
      [&]() noexcept { return pg_verifymbstr(text.data(), static_cast<int>(text.size()), true); });
  return BytesToDatum(is_valid ? text : Printable(text, text.size()));
}

std::string TextOf(JsonbValue& json) {
  if (json.type == jbvString) return ToUtf8(CharactersOf(json));
  return CallPostgres([&]() noexcept -> const char* {
    Jsonb* scalar = JsonbValueToJsonb(&json);
    return JsonbToCString(nullptr, &scalar->root, 0);
  });
}

}  // namespace

std::string FunctionCall::Name() const {
  return fmt::format("{}()",
                     CallPostgres([&]() noexcept { return get_func_name(info_->flinfo->fn_oid); }));
}

void FunctionCall::RefuseNull(int index, const char* what) const {
  throw Error(sqlstate::kNullValueNotAllowed,
              fmt::format("argument {} of {} must not {} null", index + 1, Name(), what));
}

Datum FunctionCall::Argument(int index) const {
  if (info_->args[index].isnull) RefuseNull(index, "be");
  return info_->args[index].value;
}

std::string FunctionCall::Bytes(int index) const {
  return std::string(VarlenaBytes(Argument(index)));
}

std::vector<std::string> FunctionCall::BytesArray(int index) const {
  const Datum argument = Argument(index);
  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  CallPostgres([&]() noexcept {
    ArrayType* array = DatumGetArrayTypeP(argument);
    deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_INT, &elements, &nulls,
                      &count);
  });
  std::vector<std::string> values;
  for (int i = 0; i < count; ++i) {
    if (nulls[i]) RefuseNull(index, "contain");
    values.emplace_back(VarlenaBytes(elements[i]));
  }
  return values;
}

std::optional<FunctionCall::Scalars> FunctionCall::JsonScalars(int index) const {
  const Datum argument = Argument(index);
  Jsonb* object = CallPostgres([&]() noexcept { return DatumGetJsonbP(argument); });
  if (!JB_ROOT_IS_OBJECT(object)) return std::nullopt;
  JsonbIterator* items = CallPostgres([&]() noexcept { return JsonbIteratorInit(&object->root); });
  JsonbValue item{};
  const auto next = [&] {
    return CallPostgres([&]() noexcept { return JsonbIteratorNext(&items, &item, true); });
  };
  Scalars scalars;
  for (next(); next() == WJB_KEY;) {
    const std::string name = TextOf(item);
    next();
    if (!IsAJsonbScalar(&item)) return std::nullopt;
    scalars[name] = item.type == jbvNull ? std::nullopt : std::optional(TextOf(item));
  }
  return scalars;
}

void FunctionCall::RefuseIfReadOnly() const {
  const std::string name = Name();
  CallPostgres([&]() noexcept { PreventCommandIfReadOnly(name.c_str()); });
}

void FunctionCall::StartRows() {
  CallPostgres([&]() noexcept {
    // A table of one column has no row type of its own.
    const bool is_scalar = get_call_result_type(info_, nullptr, nullptr) == TYPEFUNC_SCALAR;
    InitMaterializedSRF(info_, is_scalar ? MAT_SRF_USE_EXPECTED_DESC : 0);
  });
}

void FunctionCall::AddRow(std::initializer_list<ResultField> fields) {
  std::vector<Datum> values;
  const auto nulls = std::make_unique<bool[]>(fields.size());
  for (const ResultField& field : fields) {
    nulls[values.size()] = !field;
    values.push_back(field.value_or(0));
  }
  const auto* result = As<ReturnSetInfo>(info_->resultinfo);
  CallPostgres([&]() noexcept {
    tuplestore_putvalues(result->setResult, result->setDesc, values.data(), nulls.get());
  });
}

std::shared_ptr<Cluster> ClusterOfCurrentUser(const Server& server) {
  return ClusterFor(server.id, GetUserId());
}

ResultField TextField(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  return TextDatum(*text);
}

ResultField TextArrayField(const std::optional<std::vector<std::string>>& texts) {
  if (!texts) return std::nullopt;
  std::vector<Datum> elements;
  for (const std::string& text : *texts) elements.push_back(TextDatum(text));
  return CallPostgres([&]() noexcept {
    return PointerGetDatum(construct_array(elements.data(), static_cast<int>(elements.size()),
                                           TEXTOID, -1, false, TYPALIGN_INT));
  });
}

}  // namespace hbase_fdw
