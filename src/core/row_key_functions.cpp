#include "core/row_key_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/bytes.h"
#include "client/error.h"
#include "core/escapes.h"

namespace hbase_fdw {
namespace {

using Arguments = std::span<const TemplateArgument>;
using Formula = Salt::Formula;

constexpr std::string_view kReverse = "reverse";
constexpr std::string_view kReverseLong = "reverse_long";
constexpr uint32_t kMaxChoices = 65'536;
constexpr uint32_t kByteValues = 256;

[[noreturn]] void Refuse(const std::string& detail, std::string_view hint = "") {
  throw Error(sqlstate::kFdwInvalidAttributeValue, detail, "", std::string(hint));
}

uint32_t Number(const TemplateArgument& argument, std::string_view meaning, uint32_t least,
                uint32_t most) {
  const std::optional<uint32_t> number = ParseNumber<uint32_t>(argument.text);
  if (number && *number >= least && *number <= most) return *number;
  Refuse(fmt::format(R"(The {} must be from {} to {}, not "{}".)", meaning, least, most,
                     argument.text));
}

uint32_t ByteBuckets(Arguments numbers) {
  return Number(numbers[0], "number of buckets", 1, kByteValues);
}

Salt ModText(Arguments numbers) {
  const uint32_t buckets = Number(numbers[0], "number of buckets", 1, 1'000'000'000);
  const uint32_t width = Number(numbers[1], "width", 0, 20);
  const size_t digits = std::to_string(buckets - 1).size();
  if (width != 0 && width < digits) {
    Refuse(fmt::format("Bucket {} does not fit a width of {}.", buckets - 1, width),
           "Give a greater width, or 0 if the numbers are not padded.");
  }
  return {Formula::kModText, width == 0 && digits == 1 ? 1 : width, buckets};
}

Salt Among(std::vector<std::string> choices) {
  std::ranges::sort(choices);
  choices.erase(std::ranges::unique(choices).begin(), choices.end());
  const auto [narrowest, widest] = std::ranges::minmax_element(choices, {}, &std::string::size);
  const auto width =
      static_cast<uint32_t>(narrowest->size() == widest->size() ? widest->size() : 0);
  return {Formula::kUnknown, width, 0, std::move(choices)};
}

Salt AnyByte(Arguments numbers) {
  return Among(Salt{Formula::kMod, 1, ByteBuckets(numbers)}.Buckets());
}

// Decimal or hexadecimal numbers, padded as `first` is, or else single letters.
void AddSeries(std::string_view first, std::string_view last, std::vector<std::string>& choices) {
  const bool is_upper = AsciiLower(first) != first || AsciiLower(last) != last;
  for (const int base : {10, 16}) {
    const std::optional<uint32_t> low = ParseNumber<uint32_t>(first, base);
    const std::optional<uint32_t> high = ParseNumber<uint32_t>(last, base);
    if (!low || !high || *low > *high || first.size() > last.size()) continue;
    const char* format = base == 10 ? "{:0{}}" : (is_upper ? "{:0{}X}" : "{:0{}x}");
    for (uint64_t number = *low; number <= *high && choices.size() <= kMaxChoices; ++number) {
      choices.push_back(fmt::format(fmt::runtime(format), number, first.size()));
    }
    return;
  }
  const auto is_between = [&](std::string_view low, std::string_view high) {
    return first.size() == 1 && last.size() == 1 && low <= first && first <= last && last <= high;
  };
  if (!is_between("a", "z") && !is_between("A", "Z")) {
    Refuse(
        fmt::format(R"("{}..{}" is not an ascending series of numbers or letters.)", first, last));
  }
  for (char letter = first[0]; letter <= last[0]; ++letter) choices.emplace_back(1, letter);
}

Salt AnyOf(Arguments arguments) {
  std::vector<std::string> choices;
  for (const TemplateArgument& argument : arguments) {
    const std::string_view text = argument.text;
    if (const size_t dots = text.find(".."); dots != std::string::npos && !argument.is_quoted) {
      AddSeries(text.substr(0, dots), text.substr(dots + 2), choices);
    } else if (std::optional<std::string> bytes = Unescape(text)) {
      choices.push_back(std::move(*bytes));
    } else {
      Refuse(R"(It has an incomplete \x escape.)", kEscapeHint);
    }
  }
  if (choices.size() > kMaxChoices) {
    Refuse(fmt::format("any_of has more than {} choices.", kMaxChoices),
           "Map that part of the key to a column of its own.");
  }
  return Among(std::move(choices));
}

constexpr int kSeveral = -1;  // one or more

struct Function {
  std::string_view name;
  int columns;
  int constants;
  std::string_view usage;
  Salt (*salt)(Arguments constants) = nullptr;
};

constexpr auto kFunctions = std::to_array<Function>({
    {kReverse, 1, 0, "{reverse(column)}"},
    {kReverseLong, 1, 0, "{reverse_long(column)}"},
    {"md5_hex", kSeveral, 1, "{md5_hex(column, ..., digits)}",
     [](Arguments numbers) {
       return Salt{Formula::kMd5Hex, Number(numbers[0], "number of digits", 1, 32)};
     }},
    {"md5", kSeveral, 1, "{md5(column, ..., bytes)}",
     [](Arguments numbers) {
       return Salt{Formula::kMd5, Number(numbers[0], "number of bytes", 1, 16)};
     }},
    {"mod", 1, 1, "{mod(column, buckets)}",
     [](Arguments numbers) { return Salt{Formula::kMod, 1, ByteBuckets(numbers)}; }},
    {"mod_text", 1, 2, "{mod_text(column, buckets, width)}", ModText},
    {"phoenix_salt", 0, 1, "{phoenix_salt(buckets)}",
     [](Arguments numbers) { return Salt{Formula::kPhoenix, 1, ByteBuckets(numbers)}; }},
    {"any_byte", 0, 1, "{any_byte(buckets)}", AnyByte},
    {"any_of", 0, kSeveral, "{any_of(a, b, c)} or {any_of(00..15)}", AnyOf},
});

const Function& FunctionNamed(const std::string& name) {
  const auto* found = std::ranges::find(kFunctions, AsciiLower(name), &Function::name);
  if (found != kFunctions.end()) return *found;
  std::vector<std::string_view> names;
  names.reserve(kFunctions.size());
  for (const Function& function : kFunctions) names.push_back(function.name);
  Refuse(fmt::format(R"(There is no function "{}".)", name),
         fmt::format("The functions are {}. Write an unusual column name in double quotes.",
                     fmt::join(names, ", ")));
}

TemplatePiece Apply(const Function& function, Arguments arguments) {
  const int count = static_cast<int>(arguments.size());
  const int columns =
      function.columns == kSeveral ? std::max(count - function.constants, 1) : function.columns;
  const bool has_count =
      function.constants == kSeveral ? count > columns : count == columns + function.constants;
  if (!has_count || std::ranges::any_of(arguments, &std::string::empty, &TemplateArgument::text)) {
    Refuse(fmt::format("Function {} has the wrong number of arguments.", function.name));
  }
  if (function.salt == nullptr) return {true, arguments[0].text, std::string(function.name)};
  TemplatePiece piece{false, "", std::string(function.name)};
  for (const TemplateArgument& column : arguments.first(columns)) {
    piece.salt_columns.push_back(column.text);
  }
  piece.salt = function.salt(arguments.subspan(columns));
  return piece;
}

}  // namespace

bool TemplatePiece::IsReversed() const { return function == kReverse; }

bool TemplatePiece::IsReversedLong() const { return function == kReverseLong; }

TemplatePiece PieceOfCall(const std::string& function, Arguments arguments) {
  const Function& called = FunctionNamed(function);
  try {
    return Apply(called, arguments);
  } catch (const Error& cause) {
    if (!cause.hint().empty()) throw;
    Refuse(cause.what(), fmt::format("Write {}.", called.usage));
  }
}

}  // namespace hbase_fdw
