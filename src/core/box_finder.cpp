#include "core/box_finder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/comparison.h"
#include "core/vector.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxCrossedBoxes = 10'000;

using Boxes = std::vector<Box>;

size_t CountRanges(const Boxes& boxes) {
  size_t count = 0;
  for (const Box& box : boxes) {
    count += std::ranges::max_element(box, {}, &RangeSet::size)->size();
  }
  return count;
}

class BoxFinder {
 public:
  explicit BoxFinder(const KeyFields& fields) : fields_(fields) {}

  [[nodiscard]] Boxes AllOf(const Conjunction& conditions) const {
    Boxes boxes = Unlimited();
    for (const plan::Expression& condition : conditions) boxes = Cross(boxes, Find(condition));
    return boxes;
  }

 private:
  [[nodiscard]] Boxes Unlimited() const { return {Box(fields_.size(), Everything())}; }

  [[nodiscard]] Boxes Find(const plan::Expression& condition) const {
    if (condition.has_constant()) {
      const auto value = VectorReader(condition.constant(), plan::Type::BOOLEAN, 1)[0];
      return value == Value(int64_t{1}) ? Unlimited() : Boxes{};
    }
    const plan::Function function = condition.call().function();
    const Conjunction& arguments = condition.call().arguments();
    switch (function) {
      case plan::AND:
        return AllOf(arguments);
      case plan::OR:
        return AnyOf(arguments);
      case plan::EQUAL:
      case plan::LESS:
      case plan::LESS_OR_EQUAL:
      case plan::GREATER:
      case plan::GREATER_OR_EQUAL:
        if (arguments[0].has_constant()) {
          return Limit(arguments[1], Commuted(function), arguments[0]);
        }
        return Limit(arguments[0], function, arguments[1]);
      case plan::IN:
        return Limit(arguments[0], plan::EQUAL, arguments[1]);
      case plan::LIKE:
        return Limit(arguments[0], plan::LIKE, arguments[1]);
      case plan::UID_VERDICT: {
        const std::optional<size_t> field = FieldOf(arguments[0]);
        return field ? LimitTo(*field, fields_.Passing(*field, condition.call().verdicts()))
                     : Unlimited();
      }
      case plan::IS_NULL:
        return LimitToNull(arguments[0]);
      default:
        return Unlimited();
    }
  }

  [[nodiscard]] Boxes AnyOf(const Conjunction& conditions) const {
    Boxes boxes;
    for (const plan::Expression& condition : conditions) {
      std::ranges::move(Find(condition), std::back_inserter(boxes));
    }
    return boxes;
  }

  // `column <function> any of the constant's values`.
  [[nodiscard]] Boxes Limit(const plan::Expression& column, plan::Function function,
                            const plan::Expression& constant) const {
    const std::optional<size_t> field = FieldOf(column);
    if (!field || !constant.has_constant()) return Unlimited();
    return LimitTo(*field, fields_.Matching(*field, function, NonNullValues(constant)));
  }

  [[nodiscard]] Boxes LimitToNull(const plan::Expression& column) const {
    const std::optional<size_t> field = FieldOf(column);
    return field ? LimitTo(*field, fields_.Nulls(*field)) : Unlimited();
  }

  [[nodiscard]] Boxes LimitTo(size_t field, RangeSet bytes) const {
    if (bytes.empty()) return {};
    Boxes boxes = Unlimited();
    boxes.front()[field] = std::move(bytes);
    return boxes;
  }

  [[nodiscard]] std::optional<size_t> FieldOf(const plan::Expression& expression) const {
    return expression.has_column() ? fields_.FieldOf(expression.column()) : std::nullopt;
  }

  static Boxes Cross(const Boxes& left, const Boxes& right) {
    if (left.size() > 1 && right.size() > 1 && left.size() * right.size() > kMaxCrossedBoxes) {
      return left;
    }
    const size_t left_ranges = CountRanges(left);
    const size_t right_ranges = CountRanges(right);
    if (std::max(left_ranges * right.size(), right_ranges * left.size()) >
        std::max({kMaxCrossedRanges, left_ranges, right_ranges})) {
      return left;
    }
    Boxes boxes;
    for (const Box& a : left) {
      for (const Box& b : right) {
        Box box;
        std::ranges::transform(a, b, std::back_inserter(box), Intersection);
        if (std::ranges::none_of(box, &RangeSet::empty)) boxes.push_back(std::move(box));
      }
    }
    return boxes;
  }

  const KeyFields& fields_;
};

}  // namespace

Boxes FindBoxes(const KeyFields& fields, const Conjunction& conditions) {
  return BoxFinder(fields).AllOf(conditions);
}

bool ListsValues(const RangeSet& field) {
  return std::ranges::all_of(field, &KeyRange::IsSingleKey);
}

}  // namespace hbase_fdw
