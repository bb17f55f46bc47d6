// A change to one row. HBase makes it whole or not at all.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hbase_fdw {

// The numbers are those of HBase's cell types.
enum class CellAction : uint8_t {
  kPut = 4,
  kDeleteVersion = 8,
  kDeleteColumn = 12,  // every version up to the timestamp
  kDeleteFamily = 14,  // likewise
};

using CellName = std::pair<std::string, std::string>;  // family and qualifier

struct CellWrite {
  std::string family;
  std::string qualifier;
  std::string value = {};
  std::optional<int64_t> timestamp = std::nullopt;  // by default the server's time
  CellAction action = CellAction::kPut;

  [[nodiscard]] bool IsPut() const { return action == CellAction::kPut; }
};

struct ExpectedCell {
  std::string family;
  std::string qualifier;
  std::optional<std::string> value;  // nothing if it must be missing
};

struct RowCondition {
  // The row must have a cell in one of these. If there are none and no cell is expected to have a
  // value, the condition is on one cell, and an empty one counts as missing.
  std::vector<std::string> families;
  std::vector<ExpectedCell> cells;
  std::optional<int64_t> version = std::nullopt;  // the only timestamp to look at
};

struct RowWrite {
  std::string key;
  // A delete hides a put with its timestamp, so the two must be of different columns.
  std::vector<CellWrite> cells;
  std::optional<RowCondition> condition = std::nullopt;
  std::optional<std::chrono::milliseconds> time_to_live = std::nullopt;

  [[nodiscard]] bool Puts() const { return std::ranges::any_of(cells, &CellWrite::IsPut); }
  [[nodiscard]] bool Deletes() const { return !std::ranges::all_of(cells, &CellWrite::IsPut); }
};

}  // namespace hbase_fdw
