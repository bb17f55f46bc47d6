#include "client/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kDefaultNamespace = "default";
constexpr const char* kNamespaceRule =
    "A namespace is one or more letters, digits and underscores.";
constexpr size_t kMaxFamilyBytes = 127;

// HBase takes letters of any script. Which characters those are is left for it to say.
bool IsNamespaceCharacter(char character) {
  return IsAsciiLetterOrDigit(character) || character == '_' ||
         static_cast<unsigned char>(character) > 0x7F;
}

bool IsNamespace(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, IsNamespaceCharacter);
}

bool IsQualifierCharacter(char character) {
  return IsNamespaceCharacter(character) || character == '-' || character == '.';
}

bool IsFamilyCharacter(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return byte >= ' ' && byte != 0x7F && byte != ':' && byte != '/' && byte != '\\';
}

}  // namespace

TableNameParts SplitTableName(std::string_view name) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {kDefaultNamespace, name};
  return {name.substr(0, colon), name.substr(colon + 1)};
}

std::string JoinTableName(TableNameParts parts) {
  if (parts.name_space == kDefaultNamespace) return std::string(parts.qualifier);
  return fmt::format("{}:{}", parts.name_space, parts.qualifier);
}

std::string NormalizeTableName(std::string_view name) {
  const auto refuse = [&](const char* reason) {
    return Error(sqlstate::kFdwInvalidAttributeValue,
                 fmt::format("invalid HBase table name \"{}\"", Printable(name)), reason,
                 R"(Give "table_name" as 'table' or 'namespace:table'.)");
  };
  const auto [name_space, qualifier] = SplitTableName(name);
  if (!IsNamespace(name_space)) throw refuse(kNamespaceRule);
  if (qualifier.empty() || !std::ranges::all_of(qualifier, IsQualifierCharacter)) {
    throw refuse("A table's name is one or more letters, digits, underscores, hyphens and dots.");
  }
  if (qualifier.starts_with('-') || qualifier.starts_with('.')) {
    throw refuse("A table's name cannot start with a hyphen or a dot.");
  }
  if (qualifier == "zookeeper") throw refuse("HBase reserves this name.");
  if (name == "hbase:meta") throw refuse("HBase's catalog cannot be used as a table.");
  return JoinTableName({name_space, qualifier});
}

void CheckNamespaceName(std::string_view name) {
  if (IsNamespace(name)) return;
  throw Error(sqlstate::kInvalidParameterValue,
              fmt::format("invalid HBase namespace \"{}\"", Printable(name)), kNamespaceRule,
              "Give the namespace alone, without a table.");
}

void CheckFamilyName(std::string_view family) {
  if (family.empty() || family.size() > kMaxFamilyBytes || family.starts_with('.') ||
      family == "recovered.edits" || !std::ranges::all_of(family, IsFamilyCharacter)) {
    throw Error(sqlstate::kFdwInvalidAttributeValue,
                fmt::format("invalid HBase family name \"{}\"", Printable(family)),
                "A family's name has 1 to 127 bytes, no leading dot, and no colon, slash, "
                "backslash or control character. HBase reserves \"recovered.edits\".",
                "Give the family alone, without a qualifier, as in 'd'.");
  }
}

}  // namespace hbase_fdw
