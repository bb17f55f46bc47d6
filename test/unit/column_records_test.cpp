#include "core/groups/column_records.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

namespace hbase_fdw {
namespace {

using plan::Type;

// A group from a page must meet the same group from a row that was handed back.
TEST(ColumnRecordsTest, MakesTheRecordsThatABatchWould) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const size_t first = random() % 5;
    const size_t count = 1 + (random() % ColumnRecords::kMaxRecords);
    const auto state_of = [](size_t at) {
      return NarrowState{at, static_cast<uint32_t>(at % 3), -static_cast<int64_t>(at)};
    };
    plan::Vector strings;
    plan::Vector integers;
    RecordBatch expected;
    for (size_t at = 0; at < first + count; ++at) {
      if (at == first) expected.Clear();
      std::string text(random() % 19, '\0');
      for (char& byte : text) byte = static_cast<char>(random());
      const auto integer = static_cast<int64_t>(random());
      const bool has_text = random() % 4 != 0;
      const bool has_integer = random() % 4 != 0;
      AppendValue(strings, Type::BYTEA, has_text ? std::optional<Value>(text) : std::nullopt);
      AppendValue(integers, Type::INT8, has_integer ? std::optional<Value>(integer) : std::nullopt);
      expected.Begin();
      has_text ? expected.AddBytes(text) : expected.AddNull();
      expected.EndKey();
      has_integer ? expected.AddInteger(integer) : expected.AddNull();
      expected.AddNull();
      expected.AddState(state_of(at));
      expected.End();
    }

    const VectorReader key(strings, Type::BYTEA, first + count);
    const VectorReader value(integers, Type::INT8, first + count);
    ColumnRecords records(first, count);
    records.MeasureValues(key);
    records.EndKey();
    records.MeasureValues(value);
    records.MeasureNulls();
    records.MeasureStates(1);
    RecordBatch actual;
    records.Begin(actual);
    records.WriteValues(key);
    records.WriteValues(value);
    records.WriteNulls();
    records.WriteStates(state_of);
    ASSERT_TRUE(std::ranges::equal(actual.words(), expected.words())) << trial;
  }
}

}  // namespace
}  // namespace hbase_fdw
