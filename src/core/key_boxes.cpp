#include "core/key_boxes.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/codec.h"
#include "core/comparison.h"
#include "core/row_key_order.h"
#include "core/row_key_salts.h"
#include "core/vector.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxCrossedBoxes = 10'000;

using Boxes = std::vector<Box>;

struct Field {
  size_t index;
  const StoredType* stored;
};

size_t CountRanges(const Boxes& boxes) {
  size_t count = 0;
  for (const Box& box : boxes) {
    count += std::ranges::max_element(box, {}, &RangeSet::size)->size();
  }
  return count;
}

class BoxFinder {
 public:
  BoxFinder(const RowKeyLayout& layout, const plan::Mapping& mapping)
      : layout_(layout), mapping_(mapping) {}

  [[nodiscard]] Boxes AllOf(const Conjunction& conditions) const {
    Boxes boxes = Unlimited();
    for (const plan::Expression& condition : conditions) boxes = Cross(boxes, Find(condition));
    return boxes;
  }

 private:
  [[nodiscard]] Boxes Unlimited() const { return {Box(CountFields(layout_), Everything())}; }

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
    const std::optional<Field> field = FieldOf(column);
    if (!field || !constant.has_constant()) return Unlimited();
    const size_t count = constant.constant().nulls().size();
    const VectorReader values(constant.constant(), constant.type().kind(), count);
    std::vector<KeyRange> ranges;
    for (size_t i = 0; i < count; ++i) {
      const std::optional<Value> value = values[i];
      if (!value) continue;
      std::ranges::move(function == plan::LIKE
                            ? PartsLike(*field->stored, std::get<std::string_view>(*value))
                            : PartsComparing(*field->stored, function, *value),
                        std::back_inserter(ranges));
    }
    RangeSet bytes = Union(std::move(ranges));
    const std::optional<std::string> null = NullBytes(*field->stored);
    if (null && bytes != Everything()) bytes = Difference(bytes, {Only(*null)});
    return LimitTo(field->index, std::move(bytes));
  }

  [[nodiscard]] Boxes LimitToNull(const plan::Expression& column) const {
    const std::optional<Field> field = FieldOf(column);
    if (!field || field->index >= layout_.size() ||
        mapping_.on_error() == plan::ON_ERROR_SET_NULL ||
        !HasOneSpelling(NullKeysOf(layout_, field->index))) {
      return Unlimited();
    }
    return LimitTo(field->index, {Only(NullPart(layout_[field->index]).value_or(""))});
  }

  [[nodiscard]] Boxes LimitTo(size_t field, RangeSet bytes) const {
    if (bytes.empty()) return {};
    Boxes boxes = Unlimited();
    boxes.front()[field] = std::move(bytes);
    return boxes;
  }

  [[nodiscard]] std::optional<Field> FieldOf(const plan::Expression& expression) const {
    if (!expression.has_column()) return std::nullopt;
    const plan::Column& column = mapping_.columns(static_cast<int>(expression.column()));
    if (column.has_key_piece())
      return Field{column.key_piece(), &layout_[column.key_piece()].stored};
    for (const KeyPiece& piece : layout_) {
      for (const SaltInput& input : piece.salt_inputs) {
        if (input.field >= layout_.size() && IsInput(column, input)) {
          return Field{input.field, &input.stored};
        }
      }
    }
    return std::nullopt;
  }

  // Of the columns in cells, only those that feed a salt are canonical.
  [[nodiscard]] bool IsInput(const plan::Column& column, const SaltInput& input) const {
    if (!column.has_cell() || !column.codec().canonical()) return false;
    const plan::CellAddress& cell = mapping_.cells(static_cast<int>(column.cell()));
    return cell.family() == input.family && cell.qualifier() == input.qualifier &&
           column.element() == input.element.value_or(0);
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

  const RowKeyLayout& layout_;
  const plan::Mapping& mapping_;
};

// How many ways there are to choose a value for each of the fields, or 0 if they are not listed or
// too many.
size_t CountCombinations(const Box& box, const std::vector<size_t>& fields, size_t limit) {
  size_t count = 1;
  for (const size_t field : fields) {
    const size_t values = box[field].size();
    if (!ListsValues(box[field]) || (count > 1 && values > 1 && count * values > limit)) return 0;
    count *= values;
  }
  return count;
}

// Adds a box for each combination of the salt's inputs, with its salt, or else the box as it is.
void AddSalted(const RowKeyLayout& layout, size_t piece, Box box, size_t limit, Boxes& boxes) {
  const std::vector<size_t> inputs = FieldsOfSalt(layout, piece);
  const size_t combinations = CountCombinations(box, inputs, limit);
  if (combinations == 0) {
    boxes.push_back(std::move(box));
    return;
  }
  std::vector<RangeSet> lists;
  lists.reserve(inputs.size());
  for (const size_t field : inputs) lists.push_back(std::exchange(box[field], Everything()));
  for (RangeSet& other : box) {
    if (combinations > 1 && combinations * other.size() > limit) other = Hull(other);
  }
  std::vector<std::string> fields(box.size());
  for (size_t combination = 0; combination < combinations; ++combination) {
    Box& salted = boxes.emplace_back(box);
    for (size_t i = 0, rest = combination; i < inputs.size(); rest /= lists[i++].size()) {
      salted[inputs[i]] = {lists[i][rest % lists[i].size()]};
      fields[inputs[i]] = salted[inputs[i]].front().start;
    }
    // Phoenix does not always drop the separators before a last NULL, and it hashes them too.
    if (layout[piece].salt_inputs.empty() && fields[inputs.back()].empty()) continue;
    if (const auto salt = ComputeSalt(layout, piece, fields)) salted[piece] = {Only(*salt)};
  }
}

}  // namespace

Boxes BoxesFor(const RowKeyLayout& layout, const plan::Mapping& mapping,
               const Conjunction& conditions) {
  Boxes boxes = BoxFinder(layout, mapping).AllOf(conditions);
  for (size_t piece = layout.size(); piece-- > 0;) {
    if (FieldsOfSalt(layout, piece).empty()) continue;
    Boxes salted;
    for (Box& box : boxes) {
      AddSalted(layout, piece, std::move(box), kMaxCrossedRanges / boxes.size(), salted);
    }
    boxes = std::move(salted);
  }
  return boxes;
}

Boxes BoxesAsWholeKey(const RowKeyLayout& key, const plan::Plan& plan,
                      const std::function<bool(const plan::Column&)>& is_chosen) {
  plan::Mapping mapping;
  mapping.set_on_error(plan.mapping().on_error());
  for (const plan::Column& column : plan.mapping().columns()) {
    plan::Column& stand_in = *mapping.add_columns();
    if (is_chosen(column)) stand_in.set_key_piece(0);
  }
  return BoxesFor(key, mapping, plan.conditions());
}

bool ListsValues(const RangeSet& field) {
  return std::ranges::all_of(field, &KeyRange::IsSingleKey);
}

}  // namespace hbase_fdw
