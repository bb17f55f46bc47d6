// Reads and writes the columns of plan.proto. Readers trust nothing in what they are given.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/value.h"
#include "plan.pb.h"

namespace hbase_fdw {

[[noreturn]] void RefuseMalformedPage(std::string_view what);

class StringsReader {
 public:
  StringsReader() = default;
  StringsReader(const plan::Strings& strings, size_t count);

  [[nodiscard]] std::optional<std::string_view> operator[](size_t index) const;

 private:
  const plan::Strings* strings_ = nullptr;
  std::vector<size_t> offsets_;
};

class VectorReader {
 public:
  VectorReader(const plan::Vector& vector, Kind kind, size_t count);

  // Nothing for NULL. Strings view the vector's own bytes.
  [[nodiscard]] std::optional<Value> operator[](size_t index) const;

 private:
  const plan::Vector* vector_;
  Kind kind_;
  StringsReader strings_;
};

// Appends a value, or NULL.
void AppendValue(plan::Vector& vector, Kind kind, const std::optional<Value>& value);

}  // namespace hbase_fdw
