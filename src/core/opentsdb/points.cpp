#include "core/opentsdb/points.h"

#include <algorithm>
#include <bit>

#include "client/bytes.h"
#include "core/opentsdb/series_key.h"

namespace hbase_fdw {
namespace {

constexpr char kAppendsPrefix = 5;
constexpr char kHistogramPrefix = 6;
constexpr size_t kAppendsQualifierBytes = 3;

// The qualifier of one point.
struct Mark {
  uint32_t offset;
  bool is_float;
  size_t length;
};

// Nothing if the bytes end within it.
std::optional<Mark> TakeMark(std::string_view& bytes) {
  const bool is_millis = static_cast<unsigned char>(bytes.front()) >= 0xF0;
  const size_t width = is_millis ? 4 : 2;
  if (bytes.size() < width) return std::nullopt;
  const auto bits = static_cast<uint32_t>(ReadUid(bytes.substr(0, width)));
  bytes.remove_prefix(width);
  return Mark{is_millis ? (bits & 0x0FFFFFC0U) >> 6U : (bits >> 4U) * 1000, (bits & 8U) != 0,
              (bits & 7U) + 1};
}

class CellReader {
 public:
  CellReader(const Cell& cell, RowPoints& row) : cell_(cell), row_(row) {}

  void Read() {
    const std::string_view qualifier = cell_.qualifier;
    if (qualifier.size() % 2 == 0) {
      ReadMarked();
    } else if (qualifier.front() == kAppendsPrefix) {
      ReadAppends();
    } else if (qualifier.front() == kHistogramPrefix) {
      ++row_.histograms;
    }
  }

 private:
  void ReadMarked() {
    std::vector<Mark> marks;
    size_t length = 0;
    std::string_view qualifier = cell_.qualifier;
    do {
      const std::optional<Mark> mark = qualifier.empty() ? std::nullopt : TakeMark(qualifier);
      if (!mark) {
        AddCorrupt(std::nullopt, "its qualifier is cut short");
        return;
      }
      length += marks.emplace_back(*mark).length;
    } while (!qualifier.empty());
    if (cell_.qualifier.size() == 2) {
      ReadSingle(marks.front());
      return;
    }
    // Two or more points are followed by a byte that says whether their units are mixed.
    const bool adds_up = cell_.value.size() == length + (marks.size() > 1 ? 1 : 0);
    size_t at = 0;
    for (const Mark& mark : marks) {
      adds_up ? Add(mark, cell_.value.substr(at, mark.length))
              : AddCorrupt(mark.offset, "its value is not as long as its qualifier says");
      at += mark.length;
    }
  }

  // Old versions wrote a float in eight bytes, and flags that gave the wrong length.
  void ReadSingle(const Mark& mark) {
    const std::string_view value = cell_.value;
    if (!mark.is_float || mark.length != sizeof(float) || value.size() != sizeof(double)) {
      Add(mark, value);
    } else if (ReadBigEndian<uint32_t>(value) == 0) {
      Add(mark, value.substr(sizeof(float)));
    } else {
      AddCorrupt(mark.offset, "a float of 4 bytes is padded with other bytes than zeros");
    }
  }

  void ReadAppends() {
    std::vector<std::pair<Mark, std::string_view>> entries;
    bool is_whole = cell_.qualifier.size() == kAppendsQualifierBytes;
    for (std::string_view rest = cell_.value; is_whole && !rest.empty();) {
      const std::optional<Mark> mark = TakeMark(rest);
      is_whole = mark && mark->length <= rest.size();
      if (!mark || !is_whole) break;
      entries.emplace_back(*mark, rest.substr(0, mark->length));
      rest.remove_prefix(mark->length);
    }
    if (!is_whole) {
      AddCorrupt(std::nullopt, "its appended points do not add up to its length");
      return;
    }
    // Of those for one instant, the last counts.
    const auto offset_of = [](const auto& entry) { return entry.first.offset; };
    std::ranges::reverse(entries);
    std::ranges::stable_sort(entries, {}, offset_of);
    entries.erase(std::ranges::unique(entries, {}, offset_of).begin(), entries.end());
    for (const auto& [mark, value] : entries) Add(mark, value);
  }

  void Add(const Mark& mark, std::string_view value) {
    if (mark.offset >= kHourMillis) {
      AddCorrupt(std::nullopt, "a point lies outside the row's hour");
    } else if (!std::has_single_bit(value.size()) || value.size() > sizeof(int64_t) ||
               (mark.is_float && value.size() < sizeof(float))) {
      AddCorrupt(mark.offset, mark.is_float ? "a float has neither 4 nor 8 bytes"
                                            : "an integer has none of 1, 2, 4 and 8 bytes");
    } else {
      row_.points.push_back({mark.offset, mark.is_float, false, value, &cell_});
    }
  }

  void AddCorrupt(std::optional<uint32_t> offset, const char* fault) {
    row_.corrupt.push_back({offset < kHourMillis ? offset : std::nullopt, &cell_, fault});
  }

  const Cell& cell_;
  RowPoints& row_;
};

bool Wins(const Point& point, const Point& other, plan::Series::Duplicates duplicates) {
  const bool is_by_value =
      duplicates == plan::Series::LARGEST || duplicates == plan::Series::SMALLEST;
  if (!is_by_value || point.AsDouble() == other.AsDouble()) {
    return point.cell->timestamp > other.cell->timestamp;
  }
  return duplicates == plan::Series::LARGEST ? point.AsDouble() > other.AsDouble()
                                             : point.AsDouble() < other.AsDouble();
}

void MergeInstants(std::vector<Point>& points, plan::Series::Duplicates duplicates) {
  if (!std::ranges::is_sorted(points, {}, &Point::offset)) {
    std::ranges::stable_sort(points, {}, &Point::offset);
  }
  size_t size = 0;
  for (const Point& point : points) {
    if (size == 0 || points[size - 1].offset != point.offset) {
      points[size++] = point;
      continue;
    }
    Point& kept = points[size - 1];
    const bool has_rival =
        kept.has_rival || (duplicates == plan::Series::REFUSE && kept.bytes != point.bytes);
    if (Wins(point, kept, duplicates)) kept = point;
    kept.has_rival = has_rival;
  }
  points.resize(size);
}

}  // namespace

Point::Number Point::Value() const {
  const uint64_t bits = ReadUid(bytes);
  if (!is_float) {
    const size_t unused = 8 * (sizeof(bits) - bytes.size());
    return static_cast<int64_t>(bits << unused) >> unused;
  }
  return bytes.size() == sizeof(float) ? double{std::bit_cast<float>(static_cast<uint32_t>(bits))}
                                       : std::bit_cast<double>(bits);
}

double Point::AsDouble() const {
  return std::visit([](auto number) { return static_cast<double>(number); }, Value());
}

RowPoints ReadPoints(std::span<const Cell> cells, plan::Series::Duplicates duplicates) {
  RowPoints row;
  for (const Cell& cell : cells) CellReader(cell, row).Read();
  MergeInstants(row.points, duplicates);
  return row;
}

}  // namespace hbase_fdw
