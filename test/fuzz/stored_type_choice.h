// Any type and codec that a column's options can ask for.
#pragma once

#include "core/stored_type.h"
#include "fuzzing.h"

namespace hbase_fdw::fuzz {

// With `as_long`, the form is one of 64 bits where the type allows it.
StoredType ChooseStoredType(Choices& choices, bool as_long = false);

}  // namespace hbase_fdw::fuzz
