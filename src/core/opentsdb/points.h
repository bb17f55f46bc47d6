// Reads the points in the cells of one of OpenTSDB's rows. This is the specification: a region
// hands back any row in which this would find a fault.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "client/row_page.h"
#include "opentsdb.pb.h"

namespace hbase_fdw {

// What the qualifier of an annotation starts with.
inline constexpr std::string_view kAnnotationPrefix = "\x01";

inline bool IsAnnotation(const Cell& cell) {
  return cell.qualifier.size() % 2 == 1 && cell.qualifier.starts_with(kAnnotationPrefix);
}

struct Point {
  using Number = std::variant<int64_t, double>;

  uint32_t offset = 0;  // in milliseconds since the row's hour
  bool is_float = false;
  bool has_rival = false;  // another cell has other bytes for this instant, and none may win
  std::string_view bytes;
  const Cell* cell = nullptr;

  [[nodiscard]] Number Value() const;
  [[nodiscard]] double AsDouble() const;
};

// It stands for a point, or for all that its cell has.
struct CorruptPoint {
  std::optional<uint32_t> offset;
  const Cell* cell = nullptr;
  const char* fault = "";
};

// These view the cells.
struct RowPoints {
  std::vector<Point> points;  // in order, and one for each instant
  std::vector<CorruptPoint> corrupt;
  size_t histograms = 0;
};

RowPoints ReadPoints(std::span<const Cell> cells, plan::Series::Duplicates duplicates);

}  // namespace hbase_fdw
