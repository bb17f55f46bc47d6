// A family's cells, or those with a qualifier prefix, as a jsonb object.
//
// Numbers and booleans are JSON's own, json is nested, and any other value is a string in the
// `text` encoding's spelling. A cell that decodes as NULL has no entry. What decodes or encodes
// throws an Error that gives the cause alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pg/column_codec.h"
#include "pg/options.h"

struct JsonbParseState;
struct JsonbValue;

namespace hbase_fdw {

class FamilyMap {
 public:
  // `hidden` are the qualifiers of markers.
  FamilyMap(const Options& column, const Options& table, std::vector<std::string> hidden);

  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] const ColumnCodec& values() const { return values_; }

  // Nothing if no cell could give the object this key.
  [[nodiscard]] std::optional<std::string> QualifierOf(std::string_view key) const;

  // Whether the object has an entry for this cell.
  [[nodiscard]] bool Shows(std::string_view qualifier, std::string_view bytes) const;

  // Qualifiers and values.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> Encode(Datum object) const;

  // Allocates in the current memory context.
  class Builder {
   public:
    explicit Builder(const FamilyMap& map);
    void Add(std::string_view qualifier, std::string_view bytes);  // if it throws, it adds nothing
    Datum Finish();

   private:
    const FamilyMap& map_;
    JsonbParseState* state_ = nullptr;
  };

 private:
  [[nodiscard]] JsonbValue ToJson(Datum value) const;
  [[nodiscard]] Datum FromJson(JsonbValue& json) const;

  std::string prefix_;
  bool strips_prefix_;
  std::vector<std::string> hidden_;
  ColumnCodec keys_;
  ColumnCodec values_;
  ColumnCodec spelling_;  // of the values' type, in the `text` encoding
};

// Checks the option value_type.
void CheckValueType(const Options& column, std::string_view name);

}  // namespace hbase_fdw
