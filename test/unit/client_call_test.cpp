#include <gtest/gtest.h>

#include <optional>

#include "client/call.h"
#include "client_errors.h"

namespace hbase_fdw {
namespace {

using Mark = std::optional<int>;

CallPointer<Mark> Failing(const auto& failure) {
  return Polling([failure]() -> std::optional<Mark> { throw failure; });
}

Mark NoMark(const CallError& /*failure*/) { return std::nullopt; }

TEST(Catch, LeavesACallThatDoesNotFailAlone) {
  EXPECT_FALSE(Catch(Polling([] { return std::optional<Mark>(); }), NoMark)->Poll().has_value());
  EXPECT_EQ(Catch(Polling([] { return std::make_optional<Mark>(7); }), NoMark)->Poll().value(), 7);
}

TEST(Catch, EndsTheCallEvenWithAnEmptyResult) {
  EXPECT_TRUE(Catch(Failing(MalformedReply("is cut short")), NoMark)->Poll().has_value());
}

TEST(Catch, LetsAnErrorThatIsFinalThrough) {
  EXPECT_EQ(StateThrownBy([] { Catch(Failing(MissingTable("t")), NoMark)->Poll(); }), "42P01");
}

}  // namespace
}  // namespace hbase_fdw
