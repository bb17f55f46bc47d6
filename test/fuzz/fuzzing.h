// What the fuzzers share. An Error is the expected answer to bad input; any other exception reaches
// libFuzzer, and is a finding.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "client/error.h"

namespace hbase_fdw::fuzz {

inline void Expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

// False if the action threw an Error.
bool Succeeds(const auto& action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

// A view is only checked by the sanitizer when it is read.
inline void Touch(std::string_view bytes) {
  [[maybe_unused]] volatile char last = 0;
  for (const char byte : bytes) last = byte;
}

// The input as a series of decisions. Once it is used up, each is the least or false.
class Choices : public FuzzedDataProvider {
 public:
  using FuzzedDataProvider::FuzzedDataProvider;

  template <class T>
  T Between(T least, T most) {
    return static_cast<T>(ConsumeIntegralInRange<int64_t>(least, most));
  }
  bool Often() { return ConsumeBool(); }
  bool Seldom() { return Between(0, 7) == 7; }
  bool Rarely() { return Between(0, 63) == 63; }
  // Mostly small, so that values repeat.
  int64_t Number() { return Seldom() ? ConsumeIntegral<int64_t>() : Between(0, 15); }
  std::string Bytes(size_t most) { return ConsumeBytesAsString(Between<size_t>(0, most)); }
};

}  // namespace hbase_fdw::fuzz
