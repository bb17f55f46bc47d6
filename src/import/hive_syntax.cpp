#include "import/hive_syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "client/bytes.h"
#include "client/error.h"
#include "client/names.h"
#include "pg/legible_text.h"

namespace hbase_fdw {
namespace {

constexpr int kMaxNesting = 32;

class ColumnParser {
 public:
  explicit ColumnParser(std::string_view list) : rest_(list) {}

  std::vector<HiveColumn> Parse() {
    const bool is_enclosed = Skip('(');
    std::vector<HiveColumn> columns;
    do {
      std::string name = ReadName();
      columns.push_back(ReadType(std::move(name), 0));
    } while (Skip(','));
    if (is_enclosed) Expect(')');
    if (!Trim(rest_).empty()) Refuse("a comma");
    return columns;
  }

 private:
  HiveColumn ReadType(std::string name, int depth) {
    if (depth > kMaxNesting) Refuse("less nesting");
    HiveColumn column{std::move(name), ReadWord(), {}, {}};
    if (column.type.empty()) Refuse("a type");
    if (Skip('(')) {
      do {
        column.modifiers.push_back(ReadNumber());
      } while (Skip(','));
      Expect(')');
    } else if (Skip('<')) {
      do {
        std::string field = column.type == "struct" ? ReadName() : "";
        if (column.type == "struct") Expect(':');
        column.members.push_back(ReadType(std::move(field), depth + 1));
      } while (Skip(','));
      Expect('>');
    }
    for (std::string word = ReadWord(); !word.empty(); word = ReadWord()) {
      if (word == "comment") {
        SkipString();
      } else {
        column.type += ' ' + word;
      }
    }
    return column;
  }

  std::string ReadName() {
    std::string name;
    if (Skip('`')) {
      for (char next = Take(); next != '`' || rest_.starts_with('`'); next = Take()) {
        name += next == '`' ? Take() : next;
      }
    } else {
      name = ReadWord();
    }
    if (name.empty()) Refuse("a name");
    return AsciiLower(name);
  }

  std::string ReadWord() {
    rest_ = Trim(rest_);
    std::string word;
    while (!rest_.empty() && (IsAsciiLetterOrDigit(rest_.front()) || rest_.front() == '_')) {
      word += Take();
    }
    return AsciiLower(word);
  }

  int ReadNumber() {
    rest_ = Trim(rest_);
    int number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) Refuse("a number");
    rest_.remove_prefix(end - rest_.begin());
    return number;
  }

  void SkipString() {
    const char quote = Trim(rest_).starts_with('"') ? '"' : '\'';
    Expect(quote);
    for (char next = Take(); next != quote; next = Take()) {
      if (next == '\\') Take();
    }
  }

  char Take() {
    if (rest_.empty()) Refuse("a closing quote");
    const char character = rest_.front();
    rest_.remove_prefix(1);
    return character;
  }

  bool Skip(char expected) {
    rest_ = Trim(rest_);
    return rest_.starts_with(expected) && Take() == expected;
  }

  void Expect(char expected) {
    if (!Skip(expected)) Refuse(fmt::format(R"("{}")", expected));
  }

  [[noreturn]] void Refuse(const std::string& expected) const {
    throw Error(sqlstate::kInvalidParameterValue, "malformed list of Hive columns",
                fmt::format("Expected {} at {}.", expected,
                            rest_.empty() ? "the end" : '"' + Printable(rest_, 40) + '"'),
                "Give the columns as in Hive's CREATE TABLE: 'id int, tags map<string,string>'.");
  }

  std::string_view rest_;
};

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == separator) {
      parts.emplace_back();
    } else {
      parts.back() += character;
    }
  }
  return parts;
}

Error BadMapping(std::string detail) {
  return {sqlstate::kInvalidParameterValue, "malformed Hive mapping", std::move(detail),
          "Give hbase.columns.mapping as Hive has it: ':key,cf:name,cf:count#b,tags:'."};
}

HiveTarget ParseTarget(const std::string& entry) {
  const auto refuse = [&](const char* fault) {
    return BadMapping(fmt::format(R"(The entry "{}" {}.)", Legible(entry), fault));
  };
  const std::vector<std::string> halves = Split(entry, '#');
  const std::vector<std::string> names = Split(halves.front(), ':');
  if (halves.size() > 2) throw refuse("has more than one #");
  if (names.size() != 2) throw refuse("must have one colon, after the family");
  HiveTarget target{entry, names[0], names[1], {}};
  if (!target.family.empty()) {
    CheckFamilyName(target.family);
  } else if (!target.IsKey() && target.qualifier != "timestamp") {
    throw refuse("has no family, and is neither :key nor :timestamp");
  }
  if (halves.size() == 2 && !halves[1].empty()) target.storage = Split(halves[1], ':');
  for (const std::string& storage : target.storage) {
    if (storage != "-" && !std::string_view("binary").starts_with(storage) &&
        !std::string_view("string").starts_with(storage)) {
      throw refuse("has a storage type that is not b, s or -");
    }
  }
  return target;
}

}  // namespace

std::vector<HiveColumn> ParseHiveColumns(std::string_view list) {
  return ColumnParser(list).Parse();
}

std::vector<HiveTarget> ParseHiveMapping(std::string_view mapping) {
  // Java's split drops empty entries from the end.
  while (mapping.ends_with(',')) mapping.remove_suffix(1);
  std::vector<HiveTarget> targets;
  for (const std::string& entry : Split(mapping, ',')) {
    targets.push_back(ParseTarget(std::string(Trim(entry))));
  }
  const auto keys = std::ranges::count_if(targets, &HiveTarget::IsKey);
  if (keys > 1) throw BadMapping("It has :key more than once.");
  if (keys == 0) targets.insert(targets.begin(), ParseTarget(":key"));
  if (std::ranges::all_of(targets, &std::string::empty, &HiveTarget::family)) {
    throw BadMapping("It names no family.");
  }
  return targets;
}

}  // namespace hbase_fdw
