// Which versions of HBase the coprocessor's jar is made for. Plain scans and writes need no jar.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/error.h"

namespace hbase_fdw {

// Nothing for a version that it runs on, nor for an empty one: a gateway does not tell.
std::optional<Error> WhyJarIsUnsupported(std::string_view version);
// The same error, for when the jar itself has said so.
Error UnsupportedHBase(const std::string& message);

}  // namespace hbase_fdw
