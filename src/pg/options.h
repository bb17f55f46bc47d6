// The options of servers, user mappings, foreign tables and columns.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pg/postgres.h"

namespace hbase_fdw {

enum class OnDuplicate : uint8_t { kMerge, kReplace, kError };

// Reads a List of DefElem. A getter throws if the option is there but not of its sort.
class Options {
 public:
  explicit Options(const List* options) : options_(options) {}

  [[nodiscard]] std::optional<std::string_view> Text(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> Name(std::string_view name) const;  // not empty
  [[nodiscard]] std::optional<int> Count(std::string_view name) const;         // positive
  [[nodiscard]] std::optional<int> Number(std::string_view name, int least, int most) const;
  [[nodiscard]] std::optional<std::chrono::milliseconds> Duration(std::string_view name) const;
  // The same, but it may be years.
  [[nodiscard]] std::optional<std::chrono::milliseconds> Lifetime(std::string_view name) const;
  [[nodiscard]] std::optional<bool> Flag(std::string_view name) const;

  // The meaning of the keyword, which is read in any letter case.
  template <class T>
  [[nodiscard]] std::optional<T> Keyword(
      std::string_view name, std::initializer_list<std::pair<const char*, T>> choices) const {
    std::vector<const char*> keywords;
    for (const auto& choice : choices) keywords.push_back(choice.first);
    const std::optional<size_t> chosen = Choice(name, keywords);
    return chosen ? std::optional(choices.begin()[*chosen].second) : std::nullopt;
  }
  [[nodiscard]] std::optional<size_t> Choice(std::string_view name,
                                             std::span<const char* const> keywords) const;

  [[nodiscard]] plan::OnError OnError() const;
  [[nodiscard]] OnDuplicate DuplicateRule() const;
  [[nodiscard]] std::optional<std::string> Family() const;
  [[nodiscard]] std::optional<std::string> Bytes(std::string_view name) const;  // with \xNN escapes

 private:
  const List* options_;
};

[[noreturn]] void RefuseOption(std::string_view name, std::string_view value,
                               const std::string& hint);
// For options that are valid by themselves, but not together, or not for the column's type.
[[noreturn]] void RefuseDefinition(const std::string& cause, const std::string& hint);

// A new list, in which this option hides any other of its name.
List* WithOption(const List* options, const char* name, std::string_view value);

// Checks the options of an object that is stored in the given catalog.
void ValidateOptions(const List* options, Oid catalog);

}  // namespace hbase_fdw
