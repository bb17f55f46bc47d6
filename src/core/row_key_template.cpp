#include "core/row_key_template.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "client/bytes.h"
#include "client/error.h"
#include "core/escapes.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kSyntaxHint =
    R"(Write literal text with {column} parts, such as '{user_id}|{day}'. Write a literal brace )"
    R"(as {{ or }}, and an unusual column name in double quotes.)";

class TemplateParser {
 public:
  explicit TemplateParser(std::string_view text) : text_(text), rest_(text) {}

  std::vector<TemplatePiece> Parse() {
    while (!rest_.empty()) {
      ReadLiteral();
      if (Skip("{")) ReadColumn();
    }
    if (std::ranges::none_of(pieces_, &TemplatePiece::is_column)) Refuse("It names no column.");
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

  void ReadColumn() {
    SkipBlanks();
    TemplatePiece piece{true, Skip("\"") ? ReadQuotedName() : ReadBareName()};
    SkipBlanks();
    if (rest_.empty()) Refuse(R"(It has a "{" with no "}" after it.)");
    if (!Skip("}") || piece.text.empty()) Refuse("Only a column's name may stand between braces.");
    if (std::ranges::count(pieces_, piece) != 0) {
      Refuse(fmt::format(R"(It names column "{}" twice.)", piece.text));
    }
    pieces_.push_back(std::move(piece));
  }

  std::string ReadBareName() {
    std::string name;
    while (!rest_.empty() && std::string_view("{}()\"").find(rest_.front()) == std::string::npos) {
      name += Take();
    }
    return name.substr(0, name.find_last_not_of(' ') + 1);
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

std::string Doubling(std::string_view characters, std::string_view text) {
  std::string doubled;
  for (const char character : text) {
    doubled.append(characters.find(character) == std::string_view::npos ? 1 : 2, character);
  }
  return doubled;
}

}  // namespace

std::vector<TemplatePiece> ParseRowKeyTemplate(std::string_view text) {
  return TemplateParser(text).Parse();
}

std::string FoldedName(std::string_view name) {
  std::string folded(name);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return folded;
}

std::string FormatRowKeyTemplate(std::span<const TemplatePiece> pieces) {
  const auto is_plain = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  std::string text;
  for (const TemplatePiece& piece : pieces) {
    if (!piece.is_column) {
      text += Doubling("{}", Printable(piece.text, piece.text.size()));
    } else if (std::ranges::all_of(piece.text, is_plain)) {
      text += '{' + piece.text + '}';
    } else {
      text += "{\"" + Doubling("\"", piece.text) + "\"}";
    }
  }
  return text;
}

}  // namespace hbase_fdw
