// Fills a slot from an undecoded row, a few columns at a time, as the option on_error says.
//
// A column is decoded only when something needs it, so a bad cell fails a query only if PostgreSQL
// would have looked at it. Under on_error 'ignore' all are, since a row is in the table or not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "client/error.h"
#include "core/page_rows.h"
#include "executor/opentsdb/uid_names.h"
#include "executor/row_fields.h"
#include "pg/family_map.h"
#include "pg/table_mapping.h"

extern "C" {
#include <executor/tuptable.h>
}

namespace hbase_fdw {

class RowDecoder : public RowFields {
 public:
  // With `conceals_data`, errors show no key and no bytes. Only a series needs `names`.
  RowDecoder(const TableMapping& table, bool conceals_data, UidNames* names = nullptr);

  [[nodiscard]] PageRows RowsOf(const plan::Page& page) const;

  // Makes the slot a row of NULLs. Values are allocated in the current memory context.
  void Begin(const PageRows& rows, size_t row, TupleTableSlot* slot);
  // Returns false if the row is to be ignored.
  bool Decode(const ColumnSet& needs);
  // The same, for a row that has passed its conditions.
  bool Finish(const ColumnSet& needs);

  [[nodiscard]] bool conceals_data() const { return conceals_data_; }
  [[nodiscard]] UidNames* names() const { return names_; }

  // Tells the client how many rows on_error has saved the statement from, if any.
  void ReportBadRows() const;

 private:
  void DecodeField(size_t position);
  void DecodePartialMap(const ColumnMapping& column, const std::vector<size_t>& fields);
  void AddEntry(FamilyMap::Builder& object, const ColumnMapping& column, std::string_view qualifier,
                std::string_view bytes);
  void Store(const ColumnMapping& column, NullableDatum datum);
  [[nodiscard]] std::optional<std::string_view> BytesOf(size_t position);
  bool SplitKey();
  // Notes that the row is bad, and returns whether the statement goes on.
  bool Tolerates();
  [[noreturn]] void RefuseKey() const;
  [[noreturn]] void Refuse(const ColumnMapping& column, std::string_view qualifier,
                           std::string_view bytes, const Error& cause) const;

  // In opentsdb/series_decoding.cpp.
  void ExpectNames(const PageRows& rows) const;
  void DecodeOfSeries(const ColumnMapping& column, std::optional<std::string_view> bytes);
  void DecodeSomeTags(const ColumnMapping& column, const std::vector<size_t>& fields);
  void CheckPoint();
  void RefuseRivals() const;
  UidNames::OnNameless OnNameless(const ColumnMapping& column);

  const TableMapping& table_;
  bool conceals_data_;
  UidNames* names_;
  ColumnSet always_needed_;
  uint64_t bad_rows_ = 0;

  const PageRows* rows_ = nullptr;
  size_t row_ = 0;
  TupleTableSlot* slot_ = nullptr;
  uint64_t serial_ = 0;               // of the row
  std::vector<uint64_t> decoded_in_;  // for each attribute, the serial of its last row
  std::vector<std::string_view> key_parts_;
  std::optional<bool> key_fits_;
  bool is_bad_ = false;
};

}  // namespace hbase_fdw
