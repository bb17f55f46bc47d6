#include "core/time_layout.h"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "core/calendar.h"

namespace hbase_fdw {
namespace {

using plan::TimeField;

// By TimeField::Unit.
constexpr std::array<uint32_t, 9> kDigitsOfUnit = {0, 4, 2, 2, 2, 2, 2, 3, 6};

TimeLayout IsoDate() {
  TimeLayout layout;
  for (const TimeField::Unit unit : {TimeField::YEAR, TimeField::MONTH, TimeField::DAY}) {
    if (!layout.empty()) layout.Add()->set_literal("-");
    layout.Add()->set_unit(unit);
  }
  return layout;
}

}  // namespace

const TimeLayout& LayoutOf(const StoredType& stored) {
  static const TimeLayout kNone;
  static const TimeLayout kIsoDate = IsoDate();
  const plan::Codec& codec = stored.codec;
  if (codec.opaque() || codec.form() != plan::Codec::TEXT) return kNone;
  return codec.layout().empty() && stored.type.kind == plan::Type::DATE ? kIsoDate : codec.layout();
}

uint32_t LayoutWidth(const TimeLayout& layout) {
  uint32_t width = 0;
  for (const TimeField& field : layout)
    width += kDigitsOfUnit.at(field.unit()) + field.literal().size();
  return width;
}

bool SortsByTime(const TimeLayout& layout) {
  int next = TimeField::YEAR;
  for (const TimeField& field : layout) {
    if (field.has_literal()) continue;
    // Either fraction may follow the seconds.
    if (std::min(field.unit(), TimeField::MILLISECONDS) != next++) return false;
  }
  return true;
}

std::string SpellTime(const TimeLayout& layout, int64_t micros) {
  const int64_t days = FloorDivide(micros, kMicrosPerDay);
  const int64_t seconds = (micros - days * kMicrosPerDay) / kMicrosPerSecond;
  const int64_t fraction = (micros - days * kMicrosPerDay) % kMicrosPerSecond;
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(days + kDaysFrom1970To2000))};
  const std::array<int64_t, kDigitsOfUnit.size()> values = {0,
                                                            static_cast<int>(date.year()),
                                                            static_cast<unsigned>(date.month()),
                                                            static_cast<unsigned>(date.day()),
                                                            seconds / 3600,
                                                            seconds / 60 % 60,
                                                            seconds % 60,
                                                            fraction / kMicrosPerMilli,
                                                            fraction};
  std::string text;
  for (const TimeField& field : layout) {
    text += field.has_literal()
                ? field.literal()
                : fmt::format("{:0{}}", values.at(field.unit()), kDigitsOfUnit.at(field.unit()));
  }
  return text;
}

}  // namespace hbase_fdw
