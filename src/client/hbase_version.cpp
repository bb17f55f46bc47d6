#include "client/hbase_version.h"

#include <fmt/format.h>

namespace hbase_fdw {

std::optional<Error> WhyJarIsUnsupported(std::string_view version) {
  if (version.empty() || version.starts_with("2.5.") || version.starts_with("2.6.")) {
    return std::nullopt;
  }
  return UnsupportedHBase(fmt::format("the coprocessor does not support HBase {}", version));
}

Error UnsupportedHBase(const std::string& message) {
  return {sqlstate::kFeatureNotSupported, message, "It needs HBase 2.5 or 2.6.",
          R"(Drop the server option "coprocessor_jar". Queries then use plain scans.)"};
}

}  // namespace hbase_fdw
