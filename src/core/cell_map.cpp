#include "core/cell_map.h"

#include <cstdint>

#include "client/bytes.h"
#include "core/vector.h"

namespace hbase_fdw {
namespace {

std::string_view Take(std::string_view& map, size_t count) {
  if (count > map.size()) RefuseMalformedPage("a family's cells cut short");
  const std::string_view front = map.substr(0, count);
  map.remove_prefix(count);
  return front;
}

std::string_view TakeString(std::string_view& map) {
  return Take(map, ReadBigEndian<uint32_t>(Take(map, sizeof(uint32_t))));
}

}  // namespace

void AppendToCellMap(std::string& map, std::string_view qualifier, std::string_view value) {
  for (const std::string_view bytes : {qualifier, value}) {
    AppendBigEndian(map, static_cast<uint32_t>(bytes.size()));
    map += bytes;
  }
}

std::vector<std::pair<std::string_view, std::string_view>> UnpackCellMap(std::string_view map) {
  std::vector<std::pair<std::string_view, std::string_view>> cells;
  while (!map.empty()) {
    const std::string_view qualifier = TakeString(map);
    cells.emplace_back(qualifier, TakeString(map));
  }
  return cells;
}

void AppendStampedCell(std::string& map, const Cell& cell) {
  AppendToCellMap(map, cell.qualifier, cell.value);
  AppendBigEndian(map, cell.timestamp);
}

std::vector<Cell> UnpackStampedCells(std::string_view map) {
  std::vector<Cell> cells;
  while (!map.empty()) {
    Cell& cell = cells.emplace_back();
    cell.qualifier = TakeString(map);
    cell.value = TakeString(map);
    cell.timestamp = ReadBigEndian<int64_t>(Take(map, sizeof(int64_t)));
  }
  return cells;
}

}  // namespace hbase_fdw
