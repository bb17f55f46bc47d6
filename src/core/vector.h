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
  friend class VectorReader;

  const plan::Strings* strings_ = nullptr;
  std::vector<size_t> offsets_;  // and then the end
};

class VectorReader {
 public:
  VectorReader(const plan::Vector& vector, Kind kind, size_t count);

  // Nothing for NULL. Strings view the vector's own bytes.
  [[nodiscard]] std::optional<Value> operator[](size_t index) const;

  // For a caller that knows which parts its kind has, and reads many values in a loop.
  struct Parts {
    bool is_string;
    const char* nulls;  // this and the next are null if the vector has none
    const size_t* offsets;
    const char* data;
    const char* data_end;
    const int64_t* integers;
    const uint32_t* scales;  // null unless it is of numerics

    [[nodiscard]] bool IsNull(size_t index) const { return nulls != nullptr && nulls[index] != 0; }
    [[nodiscard]] std::string_view StringAt(size_t index) const {
      return {data + offsets[index], offsets[index + 1] - offsets[index]};
    }
    [[nodiscard]] uint32_t ScaleAt(size_t index) const { return scales ? scales[index] : 0; }
    // Whether a numeric's unscaled value is its string and not its integer.
    [[nodiscard]] bool IsWide(size_t index) const { return offsets && !StringAt(index).empty(); }
  };
  [[nodiscard]] Parts parts() const;

 private:
  const plan::Vector* vector_;
  Kind kind_;
  StringsReader strings_;
};

// Of a constant, which may be a list. Strings view its bytes.
std::vector<Value> NonNullValues(const plan::Expression& constant);

// Nothing is a missing cell.
void AppendString(plan::Strings& strings, std::optional<std::string_view> bytes);

// Appends a value, or NULL.
void AppendValue(plan::Vector& vector, Kind kind, const std::optional<Value>& value);

}  // namespace hbase_fdw
