// Finite decimals, between Java's form (an unscaled integer) and PostgreSQL's (base 10000).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hbase_fdw {

// The sum of digits[i] * 10000^(weight - i), shown with `scale` decimal places.
struct Decimal {
  bool negative = false;
  int32_t weight = 0;
  int32_t scale = 0;
  std::vector<int16_t> digits;  // with no zero at either end

  // These are unscaled / 10^scale, and throw if PostgreSQL could not hold that.
  static Decimal FromUnscaled(int64_t unscaled, int32_t scale);
  static Decimal FromUnscaled(std::string_view twos_complement, int32_t scale);

  // This times 10^scale, in the fewest bytes of big-endian two's complement.
  [[nodiscard]] std::string Unscaled() const;

  // Nothing unless this is a whole number that fits.
  [[nodiscard]] std::optional<int64_t> ToInteger() const;

  bool operator==(const Decimal&) const = default;
};

}  // namespace hbase_fdw
