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

// Whether a Vector has its values in `strings`.
constexpr bool IsString(Kind kind) { return IsPlainBytes(kind) || kind == plan::Type::UUID; }

class StringsReader {
 public:
  StringsReader() = default;
  StringsReader(const plan::Strings& strings, size_t count);

  [[nodiscard]] std::optional<std::string_view> operator[](size_t index) const {
    const int32_t length = strings_->lengths(static_cast<int>(index));
    if (length < 0) return std::nullopt;
    return std::string_view(strings_->data().data() + offsets_[index], length);
  }

 private:
  const plan::Strings* strings_ = nullptr;
  std::vector<size_t> offsets_;
};

class VectorReader {
 public:
  VectorReader(const plan::Vector& vector, Kind kind, size_t count);

  // Nothing for NULL. Strings view the vector's own bytes.
  [[nodiscard]] std::optional<Value> operator[](size_t index) const;

  // The parts of a value, for a caller that knows which of them its kind has.
  [[nodiscard]] bool IsNull(size_t index) const {
    return !vector_->nulls().empty() && vector_->nulls()[index] != 0;
  }
  [[nodiscard]] int64_t IntegerAt(size_t index) const {
    return vector_->integers(static_cast<int>(index));
  }
  [[nodiscard]] std::string_view StringAt(size_t index) const {
    return strings_[index].value_or("");
  }
  [[nodiscard]] uint32_t ScaleAt(size_t index) const {
    return kind_ == plan::Type::NUMERIC ? vector_->scales(static_cast<int>(index)) : 0;
  }
  // Whether a numeric's unscaled value is its string and not its integer.
  [[nodiscard]] bool IsWide(size_t index) const {
    return vector_->strings().lengths_size() != 0 && !StringAt(index).empty();
  }

 private:
  const plan::Vector* vector_;
  Kind kind_;
  StringsReader strings_;
};

// Appends a value, or NULL.
void AppendValue(plan::Vector& vector, Kind kind, const std::optional<Value>& value);

}  // namespace hbase_fdw
