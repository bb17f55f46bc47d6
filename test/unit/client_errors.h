// Lets a test look at the Error that some code throws.
#pragma once

#include <string>

#include "client/error.h"

namespace hbase_fdw {

// The SQLSTATE, or "no error".
std::string StateThrownBy(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(error.state());
  }
  return "no error";
}

}  // namespace hbase_fdw
