#include "import/phoenix_defaults.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "client/bytes.h"
#include "pg/guard.h"
#include "pg/legible_text.h"
#include "pg/types.h"

extern "C" {
#include <parser/parse_type.h>
}

namespace hbase_fdw {
namespace {

// Reads expressions as Phoenix prints them, which is not always as they were written.
class ConstantReader {
 public:
  ConstantReader(std::string_view sql, std::string_view type) : rest_(sql), type_(type) {}

  std::optional<std::string> ReadAll() {
    auto value = type_.ends_with("[]") ? ReadArray() : ReadScalar();
    return Trim(rest_).empty() ? value : std::nullopt;
  }

 private:
  std::optional<std::string> ReadArray() {
    if (!Skip("ARRAY[")) return std::nullopt;
    std::vector<std::string> elements;
    do {
      const auto value = ReadScalar();
      if (!value) return std::nullopt;
      std::string& element = elements.emplace_back();
      for (const char character : *value) {
        if (character == '"' || character == '\\') element += '\\';
        element += character;
      }
    } while (Skip(","));
    if (!Skip("]")) return std::nullopt;
    return fmt::format(R"({{"{}"}})", fmt::join(elements, R"(",")"));
  }

  std::optional<std::string> ReadScalar() {
    if (type_.starts_with("text") || type_.starts_with("character")) return ReadString();
    if (type_.starts_with("timestamp")) return ReadTime();
    if (type_.starts_with("bytea")) {
      const auto digits = Skip("X") ? ReadString() : std::nullopt;
      return digits ? std::optional("\\x" + *digits) : std::nullopt;
    }
    if (!type_.starts_with("boolean")) return ReadNumber();
    if (Skip("true")) return "true";
    return Skip("false") ? std::optional("false") : std::nullopt;
  }

  std::optional<std::string> ReadString() {
    if (!Skip("'")) return std::nullopt;
    std::string text;
    // Phoenix prints a backslash as it is, and then reads it as an escape.
    while (!rest_.empty() && rest_.front() != '\\') {
      const char character = rest_.front();
      rest_.remove_prefix(1);
      if (character == '\'') {
        if (!rest_.starts_with('\'')) return text;
        rest_.remove_prefix(1);
      }
      text += character;
    }
    return std::nullopt;
  }

  // A negative number is a product.
  std::optional<std::string> ReadNumber() {
    const bool is_negated = Skip("(");
    rest_ = Trim(rest_);
    std::string number(rest_.substr(0, rest_.find_first_not_of("0123456789.E+-")));
    rest_.remove_prefix(number.size());
    if (!is_negated) return number;
    return Skip("* -1)") ? std::optional('-' + number) : std::nullopt;
  }

  std::optional<std::string> ReadTime() {
    constexpr std::string_view kPattern = "0000-00-00 00:00:00.000";
    constexpr std::string_view kFirstGregorianYear = "1583";
    const bool is_call = Skip("TO_");
    static_cast<void>(Skip("DATE") || Skip("TIMESTAMP") || Skip("TIME"));
    if (is_call && !Skip("(")) return std::nullopt;
    const auto text = ReadString();
    if (!text || (is_call && !Skip(")")) || *text < kFirstGregorianYear) return std::nullopt;
    std::string shape = *text;
    std::ranges::replace_if(shape, [](char digit) { return digit >= '0' && digit <= '9'; }, '0');
    return kPattern.starts_with(shape) ? text : std::nullopt;
  }

  bool Skip(std::string_view expected) {
    rest_ = Trim(rest_);
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  std::string_view rest_;
  std::string_view type_;
};

// Phoenix cuts off the digits that PostgreSQL would round.
bool IsHeldExactly(const char* value, const char* type_name) noexcept {
  bool is_exact = true;
  const bool is_valid = Succeeds([&]() noexcept {
    Oid type = InvalidOid;
    int32 modifier = -1;
    parseTypeString(type_name, &type, &modifier, {});
    const Datum held = ParseLiteral(type, value, modifier);
    if (type != NUMERICOID) return;
    is_exact = DatumGetBool(DirectFunctionCall2(numeric_eq, held, ParseLiteral(type, value)));
  });
  return is_valid && is_exact;
}

}  // namespace

std::optional<std::string> TranslateDefault(std::string_view expression, const std::string& type) {
  const auto text = TryFromUtf8(expression);
  auto value = text ? ConstantReader(*text, type).ReadAll() : std::nullopt;
  if (!value) return std::nullopt;
  const bool is_held =
      CallPostgres([&]() noexcept { return IsHeldExactly(value->c_str(), type.c_str()); });
  return is_held ? value : std::nullopt;
}

}  // namespace hbase_fdw
