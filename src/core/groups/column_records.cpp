#include "core/groups/column_records.h"

#include <bit>
#include <cstring>
#include <numeric>

namespace hbase_fdw {
namespace {

// Loads a whole word and masks it, where that stays within the data: a call to memcpy costs more
// than all the rest of a short field.
Word* WriteString(Word* field, std::string_view bytes, const char* data_end) {
  if (std::endian::native != std::endian::little || bytes.empty() || bytes.size() > sizeof(Word) ||
      data_end - bytes.data() < std::ptrdiff_t{sizeof(Word)}) {
    return RecordField::WriteBytes(field, bytes, RecordField::kValue);
  }
  Word word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  field[0] = RecordField::Header(RecordField::kValue, bytes.size());
  field[1] = word & (~Word{0} >> (8 * (sizeof word - bytes.size())));
  return field + 2;
}

}  // namespace

void ColumnRecords::MeasureValues(const VectorReader& values) {
  const VectorReader::Parts parts = values.parts();
  for (size_t i = 0, count = count_, at = first_; i < count; ++i, ++at) {
    const size_t bytes = parts.is_string ? parts.StringAt(at).size() : sizeof(int64_t);
    sizes_[i] += RecordField::WordsFor(parts.IsNull(at) ? 0 : bytes);
  }
}

void ColumnRecords::MeasureNulls() {
  for (size_t& size : sizes_) size += RecordField::WordsFor(0);
}

void ColumnRecords::MeasureStates(size_t states) {
  for (size_t& size : sizes_) size += states * RecordField::kStateWords;
}

void ColumnRecords::EndKey() {
  for (size_t i = 0; i < kMaxRecords; ++i) key_words_[i] = sizes_[i] - 1;
}

void ColumnRecords::Begin(RecordBatch& batch) {
  Word* record = batch.Extend(std::accumulate(sizes_.begin(), sizes_.begin() + count_, size_t{0}));
  for (size_t i = 0, count = count_; i < count; ++i) {
    *record = Record::Header(sizes_[i], key_words_[i]);
    ends_[i] = record + 1;
    record += sizes_[i];
  }
}

void ColumnRecords::WriteValues(const VectorReader& values) {
  const VectorReader::Parts parts = values.parts();
  for (size_t i = 0, count = count_, at = first_; i < count; ++i, ++at) {
    Word*& end = ends_[i];
    if (parts.IsNull(at)) {
      end = RecordField::WriteNull(end);
    } else if (parts.is_string) {
      end = WriteString(end, parts.StringAt(at), parts.data_end);
    } else {
      end = RecordField::WriteInteger(end, parts.integers[at]);
    }
  }
}

void ColumnRecords::WriteNulls() {
  for (Word*& end : std::span(ends_).first(count_)) end = RecordField::WriteNull(end);
}

}  // namespace hbase_fdw
