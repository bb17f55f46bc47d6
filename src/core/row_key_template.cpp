#include "core/row_key_template.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "client/bytes.h"
#include "client/error.h"
#include "core/escapes.h"
#include "core/row_key_functions.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kSyntaxHint =
    R"(Write literal text with {column} parts, such as '{user_id}|{day}'. Write a literal brace )"
    R"(as {{ or }}, and an unusual column name in double quotes.)";

std::string Doubling(std::string_view characters, std::string_view text) {
  std::string doubled;
  for (const char character : text) {
    doubled.append(characters.find(character) == std::string_view::npos ? 1 : 2, character);
  }
  return doubled;
}

std::string Quoted(std::string_view text) { return '"' + Doubling("\"", text) + '"'; }

std::string FormatName(const std::string& name) {
  const auto is_plain = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  return std::ranges::all_of(name, is_plain) ? name : Quoted(name);
}

// The inside of its braces.
std::string FormatPart(const TemplatePiece& piece) {
  std::string text;
  for (const std::string& column : piece.salt_columns) text += FormatName(column) + ", ";
  text += piece.is_column ? FormatName(piece.text) : piece.text;
  return piece.function.empty() ? text : fmt::format("{}({})", piece.function, text);
}

class TemplateParser {
 public:
  explicit TemplateParser(std::string_view text) : text_(text), rest_(text) {}

  std::vector<TemplatePiece> Parse() {
    while (!rest_.empty()) {
      ReadLiteral();
      if (Skip("{")) ReadPart();
    }
    const auto names_column = [](const TemplatePiece& piece) {
      return piece.is_column || !piece.salt_columns.empty();
    };
    if (std::ranges::none_of(pieces_, names_column)) Refuse("It names no column.");
    return std::move(pieces_);
  }

 private:
  void ReadLiteral() {
    std::string literal;
    while (!rest_.empty()) {
      if (Skip("{{")) {
        literal += '{';
      } else if (Skip("}}")) {
        literal += '}';
      } else if (rest_.front() == '}') {
        Refuse(R"(It has a "}" with no "{" before it.)");
      } else if (rest_.front() == '{') {
        break;
      } else {
        literal += Take();
      }
    }
    auto bytes = Unescape(literal);
    if (!bytes) Refuse(R"(It has an incomplete \x escape.)", kEscapeHint);
    if (!bytes->empty()) pieces_.push_back({false, std::move(*bytes)});
  }

  void ReadPart() {
    const TemplateArgument name = ReadWord("{}()\"");
    TemplatePiece piece =
        !name.is_quoted && Skip("(") ? ReadCall(name.text) : TemplatePiece{true, name.text};
    SkipBlanks();
    if (rest_.empty()) Refuse(R"(It has a "{" with no "}" after it.)");
    if (!Skip("}") || name.text.empty()) {
      Refuse("Only a column's name or one function may stand between braces.");
    }
    if (piece.is_column && IsKeyPart(pieces_, piece.text)) {
      Refuse(fmt::format(R"(It names column "{}" twice.)", piece.text));
    }
    if (piece.salt && piece.salt->formula == Salt::Formula::kPhoenix && !pieces_.empty()) {
      Refuse("Something comes before phoenix_salt.", "Put it first, as Phoenix does.");
    }
    pieces_.push_back(std::move(piece));
  }

  TemplatePiece ReadCall(const std::string& function) {
    std::vector<TemplateArgument> arguments = {ReadWord("{}(),\"")};
    while (Skip(",")) arguments.push_back(ReadWord("{}(),\""));
    if (Skip("(")) {
      Refuse("It has a function inside another.", "Give the outer one the column's name alone.");
    }
    if (!Skip(")")) Refuse(R"x(It has a "(" with no ")" after it.)x");
    TemplatePiece piece{};
    try {
      piece = PieceOfCall(function, arguments);
    } catch (const Error& cause) {
      Refuse(cause.what(), cause.hint());
    }
    if (piece.is_column) return piece;
    for (const TemplateArgument& constant :
         std::span(arguments).subspan(piece.salt_columns.size())) {
      if (!piece.text.empty()) piece.text += ", ";
      piece.text += constant.is_quoted ? Quoted(constant.text) : constant.text;
    }
    return piece;
  }

  // Either quoted, or up to one of `ends`, without the blanks around it.
  TemplateArgument ReadWord(std::string_view ends) {
    SkipBlanks();
    TemplateArgument word{"", Skip("\"")};
    if (word.is_quoted) {
      word.text = ReadQuotedName();
      SkipBlanks();
      return word;
    }
    while (!rest_.empty() && ends.find(rest_.front()) == std::string::npos) word.text += Take();
    word.text.resize(word.text.find_last_not_of(' ') + 1);
    return word;
  }

  std::string ReadQuotedName() {
    std::string name;
    while (!rest_.empty()) {
      if (Skip("\"") && !rest_.starts_with('"')) return name;
      name += Take();
    }
    Refuse("A quoted name is not closed.");
  }

  char Take() {
    const char character = rest_.front();
    rest_.remove_prefix(1);
    return character;
  }

  bool Skip(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  void SkipBlanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  [[noreturn]] void Refuse(std::string detail, std::string_view hint = kSyntaxHint) const {
    throw Error(sqlstate::kFdwInvalidAttributeValue,
                fmt::format(R"(malformed row_key template "{}")", text_), std::move(detail),
                std::string(hint));
  }

  std::string_view text_;
  std::string_view rest_;
  std::vector<TemplatePiece> pieces_;
};

}  // namespace

std::vector<TemplatePiece> ParseRowKeyTemplate(std::string_view text) {
  return TemplateParser(text).Parse();
}

std::string FormatRowKeyTemplate(std::span<const TemplatePiece> pieces) {
  std::string text;
  for (const TemplatePiece& piece : pieces) {
    text += piece.is_column || piece.salt
                ? '{' + FormatPart(piece) + '}'
                : Doubling("{}", Printable(piece.text, piece.text.size()));
  }
  return text;
}

bool RenameInTemplate(std::vector<TemplatePiece>& pieces,
                      const std::function<bool(const std::string&)>& is_the_column,
                      const std::string& new_name) {
  bool is_named = false;
  for (TemplatePiece& piece : pieces) {
    for (std::string& name :
         piece.is_column ? std::span(&piece.text, 1) : std::span(piece.salt_columns)) {
      if (!is_the_column(name)) continue;
      name = new_name;
      is_named = true;
    }
  }
  return is_named;
}

bool IsKeyPart(std::span<const TemplatePiece> pieces, std::string_view name) {
  return std::ranges::any_of(
      pieces, [&](const TemplatePiece& piece) { return piece.is_column && piece.text == name; });
}

}  // namespace hbase_fdw
