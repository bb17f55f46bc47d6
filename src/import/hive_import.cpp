#include "import/hive_import.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "client/bytes.h"
#include "client/names.h"
#include "import/hive_syntax.h"
#include "pg/legible_text.h"

namespace hbase_fdw {
namespace {

struct HiveType {
  std::string_view name;
  std::string_view local;
  // As #b. Empty if that is text too, and null if Hive cannot read it back.
  const char* binary_form;
  int max_modifier = 0;
};

constexpr auto kHiveTypes = std::to_array<HiveType>({
    {"tinyint", "smallint", "int8"},
    {"smallint", "smallint", "int16"},
    {"int", "integer", "int32"},
    {"integer", "integer", "int32"},
    {"bigint", "bigint", "int64"},
    {"float", "real", "float32"},
    {"double", "double precision", "float64"},
    {"double precision", "double precision", "float64"},
    {"boolean", "boolean", "boolean"},
    {"binary", "bytea", "bytes"},
    {"string", "text", ""},
    {"varchar", "character varying", "", 65535},
    {"char", "character", "", 255},
    {"decimal", "numeric", nullptr, 38},
    {"dec", "numeric", nullptr, 38},
    {"numeric", "numeric", nullptr, 38},
    {"date", "date", nullptr},
    {"timestamp", "timestamp", nullptr},
});
constexpr int kDefaultPrecision = 10;

struct UnsupportedProperty {
  std::string_view ending;  // some start with the name of a column
  std::string_view harmless_value;
  const char* effect;
};

constexpr const char* kJavaKey = "has Java code lay out the row key";
constexpr const char* kAvro = "makes cells Avro records";
constexpr auto kUnsupportedProperties = std::to_array<UnsupportedProperty>({
    {"hbase.composite.key.factory", "", kJavaKey},
    {"hbase.composite.key.class", "", kJavaKey},
    {"serialization.type", "", "gives cells a format of their own, such as Avro"},
    {"serialization.class", "", "has Java code lay out cells"},
    {"avro.schema.literal", "", kAvro},
    {"avro.schema.url", "", kAvro},
    {"avro.schema.retriever", "", kAvro},
    {"hbase.struct.autogenerate", "false", "takes the columns from Avro schemas"},
    {"hbase.put.timestamp", "-1", "fixes the timestamp of every write"},
    {"serialization.null.format", "\\N", "changes the text that stands for NULL"},
    {"serialization.encoding", "UTF-8", "changes the charset"},
    {"serialization.last.column.takes.rest", "false", "changes where a struct's last field ends"},
    {"serialization.escape.crlf", "false", "puts escapes in text"},
    {"escape.delim", "", "puts escapes in text"},
    {"timestamp.formats", "", "adds Java's patterns for timestamps"},
    {"hive.lazysimple.extended_boolean_literal", "false", "adds spellings of booleans"},
});

Error BadHiveColumn(SqlState state, const HiveColumn& column, const std::string& fault,
                    std::string hint = {}) {
  return {state, fmt::format(R"(cannot import Hive column "{}")", Legible(column.name)), fault,
          std::move(hint)};
}

Error Unsupported(const HiveColumn& column, const std::string& fault, std::string hint) {
  return BadHiveColumn(sqlstate::kFeatureNotSupported, column, fault, std::move(hint));
}

Error Invalid(const HiveColumn& column, const std::string& fault) {
  return BadHiveColumn(sqlstate::kInvalidParameterValue, column, fault,
                       "Compare the columns and the mapping with Hive's SHOW CREATE TABLE.");
}

// `part` is the column itself, or a type within it.
const HiveType& TypeOf(const HiveColumn& part, const HiveColumn& column) {
  const auto* type = std::ranges::find(kHiveTypes, part.type, &HiveType::name);
  if (type == kHiveTypes.end() || !part.members.empty()) {
    throw Unsupported(column, fmt::format("hbase_fdw cannot decode type {} there.", part.type),
                      "Declare it as string to read the stored text.");
  }
  return *type;
}

std::string ModifiersOf(const HiveColumn& column, const HiveType& type) {
  std::vector<int> modifiers = column.modifiers;
  const bool is_decimal = type.local == "numeric";
  if (is_decimal && modifiers.empty()) modifiers.push_back(kDefaultPrecision);
  if (is_decimal && modifiers.size() == 1) modifiers.push_back(0);
  if (modifiers.empty() && type.max_modifier == 0) return "";
  if (modifiers.size() != (is_decimal ? 2 : 1) || modifiers[0] < 1 ||
      modifiers[0] > type.max_modifier || modifiers.back() < 0 || modifiers.back() > modifiers[0]) {
    throw Invalid(column, fmt::format("Hive's type {} has no such size.", column.type));
  }
  return fmt::format("({})", fmt::join(modifiers, ","));
}

class Translator {
 public:
  explicit Translator(const HiveTable& hive) : hive_(hive) {}

  TableDefinition Define() {
    CheckProperties();
    columns_ = ParseHiveColumns(hive_.columns);
    const std::vector<HiveTarget> targets = ParseHiveMapping(hive_.mapping);
    if (columns_.size() != targets.size()) {
      throw Error(sqlstate::kInvalidParameterValue, "the Hive mapping does not match the columns",
                  fmt::format("There are {} columns, and {} entries counting the key.",
                              columns_.size(), targets.size()),
                  "Give one entry for each column, in the same order.");
    }
    table_.hbase_name = hive_.hbase_name;
    table_.options.emplace_back("encoding", "hive");
    for (size_t i = 0; i < targets.size(); ++i) {
      if (CountNamed(columns_[i].name) > 1) throw Invalid(columns_[i], "It is listed twice.");
      Add(columns_[i], targets[i]);
      if (table_.family.empty()) table_.family = targets[i].family;
    }
    return table_;
  }

 private:
  [[nodiscard]] std::string Property(const std::string& name, const std::string& otherwise) const {
    const auto found = hive_.properties.find(name);
    return found == hive_.properties.end() || found->second.empty() ? otherwise : found->second;
  }

  [[nodiscard]] bool Flag(const std::string& name, bool otherwise) const {
    return AsciiLower(Property(name, otherwise ? "true" : "false")) == "true";
  }

  [[nodiscard]] size_t CountNamed(const std::string& name) const {
    return std::ranges::count(columns_, name, &HiveColumn::name);
  }

  void CheckProperties() const {
    for (const auto& [name, value] : hive_.properties) {
      for (const UnsupportedProperty& property : kUnsupportedProperties) {
        if (!name.ends_with(property.ending) ||
            (!property.harmless_value.empty() && value == property.harmless_value)) {
          continue;
        }
        throw Error(sqlstate::kFeatureNotSupported,
                    fmt::format(R"(cannot honour Hive's property "{}")", Legible(name)),
                    fmt::format("It {}.", property.effect),
                    "Leave it out if it does not affect the data, or else write the foreign table "
                    "yourself, with bytea columns for what it affects.");
      }
    }
    const auto refuse = [&](const char* name, const char* hint) {
      return Error(sqlstate::kInvalidParameterValue,
                   fmt::format(R"(invalid value for Hive's property "{}": "{}")", name,
                               Legible(Property(name, ""))),
                   "", hint);
    };
    if (DefaultStorage() != "string" && DefaultStorage() != "binary") {
      throw refuse("hbase.table.default.storage.type", "Valid values are: string, binary.");
    }
    if (NormalizeTableName(Property("hbase.table.name", hive_.hbase_name)) != hive_.hbase_name) {
      throw refuse("hbase.table.name", "It must agree with the argument table_name.");
    }
    if (Property("hbase.columns.mapping", hive_.mapping) != hive_.mapping) {
      throw refuse("hbase.columns.mapping", "It must agree with the argument mapping.");
    }
  }

  [[nodiscard]] std::string DefaultStorage() const {
    return Property("hbase.table.default.storage.type", "string");
  }

  [[nodiscard]] bool IsBinary(const HiveTarget& target, size_t part) const {
    const bool is_default = target.storage.empty() || target.storage[part] == "-";
    return std::string_view("binary").starts_with(is_default ? DefaultStorage()
                                                             : target.storage[part]);
  }

  // Hive takes a number for the byte of that value, and anything else for its first character.
  // Before version 3 it misspelt the property.
  [[nodiscard]] char CollectionDelimiter() const {
    const std::string given = Property("collection.delim", Property("colelction.delim", "2"));
    if (const auto byte = ParseNumber<int8_t>(given)) return static_cast<char>(*byte);
    if (static_cast<unsigned char>(given.front()) < 0x80) return given.front();
    throw Error(sqlstate::kFeatureNotSupported,
                R"(cannot honour Hive's property "collection.delim")", "It is not ASCII.",
                "Give the stored byte as a number from -128 to 127.");
  }

  [[nodiscard]] OptionList StorageOf(const HiveType& type, bool is_binary,
                                     const HiveColumn& column) const {
    if (type.name == "binary" && !Flag("hive.serialization.decode.binary.as.base64", true)) {
      is_binary = true;
    }
    if (!is_binary)
      return type.name == "tinyint" ? OptionList{{"stored_as", "tinyint"}} : OptionList{};
    if (type.binary_form == nullptr) {
      throw Unsupported(column, fmt::format("Hive cannot read a {} as binary.", type.name),
                        "If the cells are text, end its entry in the mapping with #s.");
    }
    return *type.binary_form == '\0' ? OptionList{} : OptionList{{"stored_as", type.binary_form}};
  }

  [[nodiscard]] ColumnDefinition Primitive(const HiveColumn& column, bool is_binary) const {
    const HiveType& type = TypeOf(column, column);
    ColumnDefinition local{column.name, std::string(type.local) + ModifiersOf(column, type)};
    local.options = StorageOf(type, is_binary, column);
    return local;
  }

  void Add(const HiveColumn& column, const HiveTarget& target) {
    const bool is_prefix =
        target.qualifier.ends_with(".*") && Flag("hbase.columns.mapping.regex.matching", true);
    const bool is_map = target.qualifier.empty() || is_prefix;
    if (!target.storage.empty() && target.storage.size() != (column.type == "map" ? 2 : 1)) {
      throw Invalid(column, fmt::format(R"(In "{}", a map takes two storage types and others one.)",
                                        Legible(target.entry)));
    }
    if (target.IsKey()) {
      AddKey(column, target);
    } else if (target.family.empty()) {
      if (column.type != "bigint" && column.type != "timestamp") {
        throw Invalid(column, "A :timestamp is a bigint or a timestamp.");
      }
      table_.columns.push_back({column.name, column.type, "", {}, {{"source", "timestamp"}}});
    } else if (is_map) {
      AddMap(column, target);
    } else {
      ColumnDefinition& local = table_.columns.emplace_back(Primitive(column, IsBinary(target, 0)));
      local.family = target.family;
      local.qualifier = target.qualifier;
    }
  }

  // A struct becomes a column for each field, and those are always text.
  void AddKey(const HiveColumn& column, const HiveTarget& target) {
    const auto add = [&](ColumnDefinition local) {
      table_.key_columns.push_back(table_.columns.size());
      table_.columns.push_back(std::move(local));
    };
    if (column.type != "struct" || column.members.empty()) {
      add(Primitive(column, IsBinary(target, 0)));
      return;
    }
    table_.key_delimiter = CollectionDelimiter();
    for (HiveColumn field : column.members) {
      if (CountNamed(field.name) > 0) field.name = column.name + '_' + field.name;
      add(Primitive(field, false));
    }
  }

  void AddMap(const HiveColumn& column, const HiveTarget& target) {
    if (column.type != "map" || column.members.size() != 2) {
      throw Invalid(column, fmt::format(R"(It must be a map, as "{}" names many cells.)",
                                        Legible(target.entry)));
    }
    const HiveType& key = TypeOf(column.members[0], column);
    if (key.name == "binary" || (IsBinary(target, 0) && !StorageOf(key, true, column).empty())) {
      throw Unsupported(column, "Its keys are binary, and those of jsonb are text.",
                        "Leave it out, and read that family with layout 'cells'.");
    }
    const HiveType& value = TypeOf(column.members[1], column);
    OptionList options = StorageOf(value, IsBinary(target, 1), column);
    options.emplace_back("source", "family");
    options.emplace_back("value_type", value.local.starts_with("character") ? "text" : value.local);
    if (target.qualifier.size() > 2) {
      options.emplace_back("qualifier_prefix",
                           EscapedOption(target.qualifier.substr(0, target.qualifier.size() - 2)));
      if (Flag("hbase.columns.mapping.prefix.hide", false)) {
        options.emplace_back("strip_prefix", "true");
      }
    }
    table_.columns.push_back({column.name, "jsonb", target.family, {}, std::move(options)});
  }

  const HiveTable& hive_;
  std::vector<HiveColumn> columns_;
  TableDefinition table_;
};

}  // namespace

TableDefinition DefineHiveTable(const HiveTable& table) { return Translator(table).Define(); }

}  // namespace hbase_fdw
