// The options of servers, user mappings, foreign tables and columns.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "pg/postgres.h"

namespace hbase_fdw {

// Reads a List of DefElem. A getter throws if the option is there but not of its sort.
class Options {
 public:
  explicit Options(const List* options) : options_(options) {}

  [[nodiscard]] std::optional<std::string_view> Text(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> Name(std::string_view name) const;  // not empty
  [[nodiscard]] std::optional<int> Count(std::string_view name) const;         // positive
  [[nodiscard]] std::optional<std::chrono::milliseconds> Duration(std::string_view name) const;

  [[nodiscard]] std::optional<std::string> Family() const;
  [[nodiscard]] std::optional<std::string> Qualifier() const;
  [[nodiscard]] std::optional<plan::Encoding> Encoding() const;

 private:
  const List* options_;
};

// Checks the options of an object that is stored in the given catalog.
void ValidateOptions(const List* options, Oid catalog);

}  // namespace hbase_fdw
