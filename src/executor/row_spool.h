// Rows that wait for later, within work_mem and then on disk. All are put before any is taken.
#pragma once

#include <optional>
#include <string_view>

#include "pg/postgres.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace hbase_fdw {

// Its memory is the statement's.
class RowSpool {
 public:
  RowSpool(EState* estate, TupleDesc columns) : estate_(estate), columns_(columns) {}

  [[nodiscard]] bool IsEmpty() const { return store_ == nullptr; }
  void Put(TupleTableSlot* row);
  // With all its values extracted, and valid until the next call. Null at the end, after which the
  // spool can be used again.
  TupleTableSlot* Take();

 private:
  EState* estate_;
  TupleDesc columns_;
  Tuplestorestate* store_ = nullptr;
  TupleTableSlot* slot_ = nullptr;
};

// The same for strings of bytes.
class BytesSpool {
 public:
  explicit BytesSpool(EState* estate);

  // It leaves garbage in the current memory context.
  void Put(std::string_view bytes);
  std::optional<std::string_view> Take();

 private:
  TupleTableSlot* input_;
  RowSpool rows_;
};

}  // namespace hbase_fdw
