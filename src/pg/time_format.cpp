#include "pg/time_format.h"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <set>
#include <utility>

#include "client/bytes.h"
#include "pg/options.h"
#include "pg/server_encoding.h"

namespace hbase_fdw {
namespace {

using plan::TimeField;

constexpr auto kUnits = std::to_array<std::pair<std::string_view, TimeField::Unit>>({
    {"YYYY", TimeField::YEAR},
    {"MM", TimeField::MONTH},
    {"DD", TimeField::DAY},
    {"HH24", TimeField::HOUR},
    {"MI", TimeField::MINUTE},
    {"SS", TimeField::SECOND},
    {"MS", TimeField::MILLISECONDS},
    {"FF3", TimeField::MILLISECONDS},
    {"US", TimeField::MICROSECONDS},
    {"FF6", TimeField::MICROSECONDS},
});

// All of to_char's, with the longer of two that start alike first.
constexpr auto kKeywords = std::to_array<std::string_view>(
    {"A.D.", "A.M.", "AD",   "AM",  "B.C.",  "BC",    "CC",   "DAY", "DDD",  "DD",    "DY",  "D",
     "FF1",  "FF2",  "FF3",  "FF4", "FF5",   "FF6",   "FM",   "FX",  "HH24", "HH12",  "HH",  "IDDD",
     "ID",   "IW",   "IYYY", "IYY", "IY",    "I",     "J",    "MI",  "MM",   "MONTH", "MON", "MS",
     "OF",   "P.M.", "PM",   "Q",   "RM",    "SSSSS", "SSSS", "SS",  "TH",   "TM",    "TZH", "TZM",
     "TZ",   "US",   "WW",   "W",   "Y,YYY", "YYYY",  "YYY",  "YY",  "Y"});

// Runs of one letter in SimpleDateFormat and DateTimeFormatter.
constexpr auto kJavaFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"yyyy", "YYYY"}, {"YYYY", "YYYY"},   {"uuuu", "YYYY"},   {"yy", "YY"},    {"MMMM", "FMMonth"},
    {"MMM", "Mon"},   {"MM", "MM"},       {"M", "FMMM"},      {"dd", "DD"},    {"DD", "DD"},
    {"d", "FMDD"},    {"DDD", "DDD"},     {"EEEE", "FMDay"},  {"EEE", "Dy"},   {"E", "Dy"},
    {"HH", "HH24"},   {"H", "FMHH24"},    {"hh", "HH12"},     {"h", "FMHH12"}, {"a", "AM"},
    {"mm", "MI"},     {"m", "FMMI"},      {"ss", "SS"},       {"s", "FMSS"},   {"S", "FF1"},
    {"SS", "FF2"},    {"SSS", "MS"},      {"SSSSSS", "US"},   {"X", "TZH"},    {"XX", "TZHTZM"},
    {"Z", "TZHTZM"},  {"XXX", "TZH:TZM"}, {"xxx", "TZH:TZM"},
});

// Nothing unless it is Java's. Many patterns are valid in both, but there to_char's are in one
// letter case, and Java's only if they have a time of day.
std::optional<std::string> TranslateJava(std::string_view pattern) {
  std::string translation;
  std::string letters;
  for (size_t at = 0; at < pattern.size();) {
    size_t end = at + 1;
    if (pattern[at] == '\'') {
      end = std::min(pattern.find('\'', end), pattern.size());
      const std::string_view quoted = pattern.substr(at + 1, end++ - at - 1);
      translation += quoted.empty() ? "''" : fmt::format(R"("{}")", quoted);
    } else if (IsLetter(pattern[at])) {
      end = std::min(pattern.find_first_not_of(pattern[at], at), pattern.size());
      const auto* field = std::ranges::find(kJavaFields, pattern.substr(at, end - at),
                                            &decltype(kJavaFields)::value_type::first);
      if (field == kJavaFields.end()) return std::nullopt;
      letters += field->first;
      translation += field->second;
    } else {
      translation += pattern[at];
    }
    at = end;
  }
  const auto is_upper = [](char letter) {
    return letter == static_cast<char>(pg_ascii_toupper(letter));
  };
  const bool mixes_cases =
      std::ranges::any_of(letters, is_upper) && !std::ranges::all_of(letters, is_upper);
  if (!mixes_cases && letters.find("hhmm") == std::string::npos) return std::nullopt;
  return translation;
}

struct Token {
  std::string_view keyword;  // empty for a literal
  std::string literal;
  std::string spelling;  // as in the pattern, but for a closing quote at its end
};

// As to_char does. It takes a keyword in capitals or in small letters, and names capitalized too.
std::vector<Token> Tokenize(std::string_view pattern) {
  std::vector<Token> tokens;
  std::string quotes;  // since the last character of a token
  const auto add_literal = [&](std::string_view spelling) {
    if (tokens.empty() || !tokens.back().keyword.empty()) tokens.emplace_back();
    tokens.back().literal += spelling.back();
    tokens.back().spelling.append(std::exchange(quotes, "")).append(spelling);
  };
  bool quoted = false;
  while (!pattern.empty()) {
    const auto* keyword = std::ranges::find_if(kKeywords, [&](std::string_view word) {
      const std::string_view start = pattern.substr(0, word.size());
      if (quoted || AsciiUpper(start) != word) return false;
      const bool is_name = word.starts_with("MON") || word == "DAY" || word == "DY";
      const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
      return start == word || std::ranges::none_of(start.substr(is_name ? 1 : 0), is_capital);
    });
    size_t length = 1;
    if (keyword != kKeywords.end()) {
      length = keyword->size();
      tokens.push_back({*keyword, "", std::string(pattern.substr(0, length))});
      quotes.clear();
    } else if (pattern[0] == '"') {
      quoted = !quoted;
      quotes += '"';
    } else {
      if (pattern[0] == '\\' && pattern.size() > 1 && (quoted || pattern[1] == '"')) ++length;
      add_literal(pattern.substr(0, length));
    }
    pattern.remove_prefix(length);
  }
  return tokens;
}

bool IsFraction(std::string_view keyword) {
  return keyword == "MS" || keyword == "US" || keyword.starts_with("FF");
}

// What a keyword tells, under one name for all that tell the same.
std::vector<std::string_view> FieldsOf(std::string_view keyword) {
  if (keyword.empty() || keyword == "FM" || keyword == "FX" || keyword == "TH") return {};
  if (IsFraction(keyword)) return {"MS"};
  if (keyword.starts_with("SSSS")) return {"HH", "MI", "SS"};
  if (keyword.starts_with("HH")) return {"HH"};
  return {keyword.starts_with('Y') ? "Y" : keyword};
}

bool RepeatsField(const std::vector<Token>& tokens) {
  std::set<std::string_view> seen;
  for (const Token& token : tokens) {
    for (const std::string_view field : FieldsOf(token.keyword)) {
      if (!seen.insert(field).second) return true;
    }
  }
  return false;
}

bool IsFollowedBy(const std::vector<Token>& tokens, std::string_view keyword,
                  std::string_view start) {
  return std::ranges::adjacent_find(tokens, [&](const Token& token, const Token& next) {
           return token.keyword == keyword && AsciiUpper(next.spelling).starts_with(start);
         }) != tokens.end();
}

PatternPiece::Role RoleOf(std::string_view keyword) {
  using enum PatternPiece::Role;
  if (keyword == "TZH") return kOffsetHours;
  if (keyword == "TZM") return kOffsetMinutes;
  if (keyword.empty()) return kLiteral;
  return IsFraction(keyword) ? kFraction : kField;
}

std::vector<PatternPiece> CutIntoPieces(const std::vector<Token>& tokens) {
  std::vector<PatternPiece> pieces;
  std::string prefix;
  for (const Token& token : tokens) {
    if (token.keyword == "FM") {
      prefix = token.spelling;
    } else if (token.keyword == "TH" && !pieces.empty()) {
      pieces.back().pattern += token.spelling;
    } else {
      pieces.push_back({RoleOf(token.keyword), std::exchange(prefix, "") + token.spelling});
    }
  }
  return pieces;
}

std::vector<TimeField> LayOut(const std::vector<Token>& tokens) {
  std::vector<TimeField> layout;
  for (const Token& token : tokens) {
    if (token.keyword.empty()) {
      layout.emplace_back().set_literal(ToUtf8(token.literal));
      continue;
    }
    const auto* unit =
        std::ranges::find(kUnits, token.keyword, &decltype(kUnits)::value_type::first);
    if (unit == kUnits.end()) return {};
    layout.emplace_back().set_unit(unit->second);
  }
  return layout;
}

}  // namespace

bool TimeFormat::Has(TimeField::Unit unit) const {
  return std::ranges::count(layout, unit, &TimeField::unit) != 0;
}

TimeFormat ParseTimeFormat(std::string_view pattern) {
  if (const auto translation = TranslateJava(pattern)) {
    RefuseOption(
        "format", pattern,
        fmt::format("That is a Java pattern. As to_char writes it, it is '{}'.", *translation));
  }
  const std::vector<Token> tokens = Tokenize(pattern);
  const auto count = [&](std::string_view keyword) {
    return std::ranges::count(tokens, keyword, &Token::keyword);
  };
  const auto refuse_if = [&](bool wrong, const char* hint) {
    if (wrong) RefuseOption("format", pattern, hint);
  };
  refuse_if(count("") == std::ssize(tokens) || pattern.find("%Y") != std::string_view::npos,
            "Give a pattern of to_char, such as 'YYYY-MM-DD HH24:MI:SS'.");
  refuse_if(count("TM") != 0, "Leave out TM, which would make the stored text depend on lc_time.");
  refuse_if(count("TZ") + count("OF") != 0,
            R"(For an offset write TZH:TZM. For a zone that never varies, put its name in double )"
            R"(quotes and set the option "time_zone".)");
  refuse_if(IsFollowedBy(tokens, "TH", "H"),
            R"(TH is the suffix of 1ST and 2ND. Put the letter in double quotes: DD"T"HH24.)");
  const auto hours = count("HH") + count("HH12");
  refuse_if(count("MM") != 0 && count("MI") == 0 && hours + count("HH24") != 0 &&
                AsciiUpper(pattern).find(":MM") != std::string::npos,
            "MM is the month. For minutes write MI.");
  refuse_if(hours != 0 && count("AM") + count("PM") + count("A.M.") + count("P.M.") == 0,
            "HH counts to 12. Write HH24, or add AM.");
  refuse_if(RepeatsField(tokens) || IsFollowedBy(tokens, "SS", "S") ||
                IsFollowedBy(tokens, "SS", ".S") || IsFollowedBy(tokens, "SS", ",S"),
            "It has a field twice. For milliseconds write MS, for microseconds US, and for minutes "
            "MI. Put plain text in double quotes.");
  refuse_if(count("TZM") > count("TZH"), "TZM is only the minutes of an offset. Write TZH:TZM.");
  return {std::string(pattern), LayOut(tokens), count("TZH") != 0, CutIntoPieces(tokens)};
}

}  // namespace hbase_fdw
