#include "core/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "client/error.h"

namespace hbase_fdw {
namespace {

constexpr int kBase = 10000;
constexpr int kMaxScale = 16383;
// Conversion takes quadratic time and cannot be cancelled.
constexpr size_t kMaxUnscaledBytes = 4096;
constexpr std::array<int, 4> kPowersOfTen = {1, 10, 100, 1000};

[[noreturn]] void RefuseTooLong() {
  throw Error(sqlstate::kProgramLimitExceeded,
              fmt::format("a binary numeric is limited to {} bytes", kMaxUnscaledBytes));
}

// `limbs` is a natural number, least significant first.
template <int kRadix, class Limbs>
void MultiplyAdd(Limbs& limbs, int factor, int carry) {
  using Limb = typename Limbs::value_type;
  for (Limb& limb : limbs) {
    carry += limb * factor;
    limb = static_cast<Limb>(carry % kRadix);
    carry /= kRadix;
  }
  for (; carry != 0; carry /= kRadix) limbs.push_back(static_cast<Limb>(carry % kRadix));
}

// Moves the decimal point onto a boundary between digits.
Decimal Align(bool negative, std::vector<int16_t> limbs, int64_t scale) {
  const int64_t padding = (4 - scale % 4) % 4;
  MultiplyAdd<kBase>(limbs, kPowersOfTen.at(padding), 0);
  const int64_t weight = limbs.empty() ? 0 : std::ssize(limbs) - 1 - (scale + padding) / 4;
  if (scale > kMaxScale || weight > std::numeric_limits<int16_t>::max()) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                fmt::format("a scale of {} overflows the numeric format", scale));
  }
  std::ranges::reverse(limbs);
  while (!limbs.empty() && limbs.back() == 0) limbs.pop_back();
  return {negative, static_cast<int32_t>(weight), static_cast<int32_t>(std::max<int64_t>(scale, 0)),
          std::move(limbs)};
}

}  // namespace

Decimal Decimal::FromUnscaled(int64_t unscaled, int32_t scale) {
  std::vector<int16_t> limbs;
  limbs.reserve(6);
  const auto bits = static_cast<uint64_t>(unscaled);
  for (uint64_t rest = unscaled < 0 ? -bits : bits; rest != 0; rest /= kBase) {
    limbs.push_back(static_cast<int16_t>(rest % kBase));
  }
  return Align(unscaled < 0, std::move(limbs), scale);
}

Decimal Decimal::FromUnscaled(std::string_view twos_complement, int32_t scale) {
  if (twos_complement.size() > kMaxUnscaledBytes) RefuseTooLong();
  const bool negative = !twos_complement.empty() && static_cast<int8_t>(twos_complement[0]) < 0;
  std::vector<int16_t> limbs;
  limbs.reserve(twos_complement.size() + 1);
  for (const char byte : twos_complement) {
    MultiplyAdd<kBase>(limbs, 256, static_cast<uint8_t>(negative ? ~byte : byte));
  }
  if (negative) MultiplyAdd<kBase>(limbs, 1, 1);
  return Align(negative, std::move(limbs), scale);
}

std::optional<int64_t> Decimal::ToInteger() const {
  if (std::ssize(digits) > weight + 1) return std::nullopt;
  int64_t value = 0;
  for (int i = 0; i <= weight; ++i) {
    const int digit = i < std::ssize(digits) ? digits[i] : 0;
    if (__builtin_mul_overflow(value, kBase, &value) ||
        __builtin_add_overflow(value, negative ? -digit : digit, &value)) {
      return std::nullopt;
    }
  }
  return value;
}

std::string Decimal::Unscaled() const {
  std::vector<uint8_t> limbs;
  // `places` counts the decimal places that the digits so far leave to be filled.
  int places = 4 * (weight + 1) + scale;
  for (size_t i = 0; places > 0; ++i, places -= 4) {
    const int digit = i < digits.size() ? digits[i] : 0;
    const int dropped = kPowersOfTen.at(4 - std::min(places, 4));
    MultiplyAdd<256>(limbs, kBase / dropped, digit / dropped);
    if (limbs.size() >= kMaxUnscaledBytes) RefuseTooLong();
  }
  limbs.push_back(0);
  if (negative) {
    for (uint8_t& limb : limbs) limb = static_cast<uint8_t>(~limb);
    MultiplyAdd<256>(limbs, 1, 1);
  }
  const auto repeats_sign = [&] {
    return limbs.back() == (limbs[limbs.size() - 2] >= 0x80 ? 0xFF : 0);
  };
  while (limbs.size() > 1 && repeats_sign()) limbs.pop_back();
  return {limbs.rbegin(), limbs.rend()};
}

}  // namespace hbase_fdw
