#include "client/attachment.h"

#include <fmt/format.h>

#include <vector>

#include "client/bytes.h"
#include "client/error.h"

namespace hbase_fdw {
namespace {

constexpr std::string_view kClassName = "hbasefdw.endpoint.HBaseFdwCoprocessor";
constexpr std::string_view kClassPath = "classpath";
constexpr std::string_view kKeyPrefix = "coprocessor$";
constexpr std::string_view kDigestStart = "{,.md5-";
constexpr int kUserPriority = 1073741823;

struct Attachment {
  std::string key;
  std::string_view jar;
  std::string_view rest;  // from the first bar on
};

// HBase reads the key in any letter case.
bool IsCoprocessorKey(std::string_view key) {
  key = Trim(key);
  return key.size() > kKeyPrefix.size() && AsciiLower(key).starts_with(kKeyPrefix) &&
         key.find_first_not_of("0123456789", kKeyPrefix.size()) == std::string_view::npos;
}

std::vector<Attachment> FindAttachments(const TableAttributes& attributes) {
  std::vector<Attachment> attachments;
  for (const auto& [key, value] : attributes) {
    const size_t bar = value.find('|');
    if (!IsCoprocessorKey(key) || bar == std::string::npos) continue;
    const std::string_view path = Trim(std::string_view(value).substr(0, bar));
    const std::string_view rest = std::string_view(value).substr(bar);
    if (Trim(rest.substr(1, rest.find('|', 1) - 1)) == kClassName) {
      attachments.push_back({key, path.empty() ? kClassPath : path, rest});
    }
  }
  return attachments;
}

std::string_view PathOf(std::string_view jar) {
  if (jar.find('|') != std::string_view::npos) {
    throw Error(sqlstate::kFdwInvalidAttributeValue,
                fmt::format(R"(invalid value "{}" for option "coprocessor_jar")", Printable(jar)),
                "HBase cannot load a jar whose path holds a vertical bar.", "Rename the file.");
  }
  return jar == kClassPath ? "" : jar;
}

std::string NewValue(std::string_view jar) {
  return fmt::format("{}|{}|{}|", PathOf(jar), kClassName, kUserPriority);
}

std::string UnusedKey(const TableAttributes& attributes) {
  for (int number = 1;; ++number) {
    std::string key = fmt::format("{}{}", kKeyPrefix, number);
    if (!attributes.contains(key)) return key;
  }
}

std::string QuoteForShell(std::string_view text) {
  std::string quoted = "'";
  for (const char character : text) {
    if (character == '\'' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + "'";
}

}  // namespace

std::optional<std::string> AttachedJar(const TableAttributes& attributes) {
  const std::vector<Attachment> attachments = FindAttachments(attributes);
  if (attachments.empty()) return std::nullopt;
  return std::string(attachments.front().jar);
}

std::string WithDigest(std::string_view jar, std::string_view digest) {
  return fmt::format("{}{}{}}}", jar, kDigestStart, digest);
}

std::string WithoutDigest(std::string_view jar) {
  return std::string(jar.substr(0, jar.rfind(kDigestStart)));
}

AttributeChanges ChangesToAttach(const TableAttributes& attributes, std::string_view jar) {
  const std::vector<Attachment> attachments = FindAttachments(attributes);
  if (attachments.empty()) return {{UnusedKey(attributes), NewValue(jar)}};
  const Attachment& kept = attachments.front();
  if (attachments.size() == 1 && kept.jar == jar) return {};
  AttributeChanges changes = ChangesToDetach(attributes);
  changes[kept.key] = fmt::format("{}{}", PathOf(jar), kept.rest);
  return changes;
}

AttributeChanges ChangesToDetach(const TableAttributes& attributes) {
  AttributeChanges changes;
  for (const Attachment& attachment : FindAttachments(attributes)) changes[attachment.key] = {};
  return changes;
}

TableAttributes AttributesOfNewTable(std::string_view jar) {
  return {{UnusedKey({}), NewValue(jar)}};
}

std::string ShellCommandToAttach(std::string_view table, std::string_view jar) {
  return fmt::format("alter {}, METHOD => 'table_att', 'coprocessor' => {}", QuoteForShell(table),
                     QuoteForShell(NewValue(jar)));
}

}  // namespace hbase_fdw
