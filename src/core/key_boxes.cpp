#include "core/key_boxes.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/codec.h"
#include "core/row_key_order.h"
#include "core/row_key_salts.h"

namespace hbase_fdw {
namespace {

using Boxes = std::vector<Box>;

class RowKeyFields : public KeyFields {
 public:
  RowKeyFields(const RowKeyLayout& layout, const plan::Mapping& mapping)
      : layout_(layout), mapping_(mapping), types_(CountFields(layout)) {
    for (size_t piece = 0; piece < layout.size(); ++piece) {
      types_[piece] = &layout[piece].stored;
      for (const SaltInput& input : layout[piece].salt_inputs) {
        if (input.field >= layout.size()) types_[input.field] = &input.stored;
      }
    }
  }

  [[nodiscard]] size_t size() const override { return types_.size(); }

  [[nodiscard]] std::optional<size_t> FieldOf(size_t position) const override {
    const plan::Column& column = mapping_.columns(static_cast<int>(position));
    if (column.has_key_piece()) return column.key_piece();
    for (const KeyPiece& piece : layout_) {
      for (const SaltInput& input : piece.salt_inputs) {
        if (input.field >= layout_.size() && IsInput(column, input)) return input.field;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] RangeSet Matching(size_t field, plan::Function function,
                                  const std::vector<Value>& values) const override {
    const StoredType& stored = *types_[field];
    std::vector<KeyRange> ranges;
    for (const Value& value : values) {
      std::ranges::move(function == plan::LIKE
                            ? PartsLike(stored, std::get<std::string_view>(value))
                            : PartsComparing(stored, function, value),
                        std::back_inserter(ranges));
    }
    const RangeSet bytes = Union(std::move(ranges));
    const std::optional<std::string> null = NullBytes(stored);
    return null && bytes != Everything() ? Difference(bytes, {Only(*null)}) : bytes;
  }

  [[nodiscard]] RangeSet Nulls(size_t field) const override {
    if (field >= layout_.size() || mapping_.on_error() == plan::ON_ERROR_SET_NULL ||
        !HasOneSpelling(NullKeysOf(layout_, field))) {
      return Everything();
    }
    return {Only(NullPart(layout_[field]).value_or(""))};
  }

 private:
  // Of the columns in cells, only those that feed a salt are canonical.
  [[nodiscard]] bool IsInput(const plan::Column& column, const SaltInput& input) const {
    if (!column.has_cell() || !column.codec().canonical()) return false;
    const plan::CellAddress& cell = mapping_.cells(static_cast<int>(column.cell()));
    return cell.family() == input.family && cell.qualifier() == input.qualifier &&
           column.element() == input.element.value_or(0);
  }

  const RowKeyLayout& layout_;
  const plan::Mapping& mapping_;
  std::vector<const StoredType*> types_;  // of each field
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
  Boxes boxes = FindBoxes(RowKeyFields(layout, mapping), conditions);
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

}  // namespace hbase_fdw
