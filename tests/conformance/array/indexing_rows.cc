#include "weft/array/array.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

// A slice is a record, and the ellipsis a string.
template <>
struct Reader<Index> {
  static constexpr Kinds kKinds = kNone | kInteger | kIntegers | kString | kRecord;
  static Index read(const Value& value) {
    if (value.is_none()) return newaxis;
    if (value.if_string() != nullptr) return ellipsis;
    if (const Array* array = value.if_array()) return *array;
    if (const Scalar* number = value.if_number()) {
      if (number->kind() == Scalar::Kind::kBool) return number->as<bool>();
      return number->as<int64_t>();
    }
    if (value.names().empty()) return Reader<Ints>::read(value).values();
    const auto bound = [&](const char* name) { return Reader<OptionalInt>::read(value[name]); };
    return slice(bound("start"), bound("stop"), bound("step"));
  }
};

namespace {

using Indices = std::vector<Index>;
using Operand = const ArrayLike&;

// Writes to an array that shares its memory, and to one that does not and so changes in place.
// Returns both, and the original.
std::vector<Array> write_both_ways(const Array& original, const auto& write) {
  Array shared = original;
  Array alone = full(original.shape(), original);
  eval(alone);
  write(shared);
  write(alone);
  return {shared, alone, original};
}

template <void (Writer::*kMethod)(const ArrayLike&) &&>
std::vector<Array> accumulated(Operand a, const Indices& indices, Operand value) {
  return write_both_ways(a.array(), [&](Array& x) { (at(x, indices).*kMethod)(value); });
}

const Rows kRows([] {
  add_row("index.read", [](Operand a, const Indices& indices) { return index(a.array(), indices); },
          {"a", "index"});
  add_row("index.read_fused",
          [](Operand a, const Indices& first, const Indices& second) {
            return index(index(a + a, first) + 1, second);
          },
          {"a", "index", "then"});
  add_row("index.assign",
          [](Operand a, const Indices& indices, Operand value) {
            return write_both_ways(a.array(), [&](Array& x) { at(x, indices) = value; });
          },
          {"a", "index", "value"});
  add_row("index.add",
          [](Operand a, const Indices& indices, Operand value) {
            return write_both_ways(a.array(), [&](Array& x) { at(x, indices) += value; });
          },
          {"a", "index", "value"});
  add_row("index.add_at", accumulated<&Writer::add>, {"a", "index", "value"});
  add_row("index.min_at", accumulated<&Writer::min>, {"a", "index", "value"});
  add_row("index.max_at", accumulated<&Writer::max>, {"a", "index", "value"});
  add_row("index.copy_within",
          [](Operand a, const Indices& indices, const Indices& source) {
            return write_both_ways(a.array(), [&](Array& x) { at(x, indices) = index(x, source); });
          },
          {"a", "index", "source"});
});

}  // namespace
}  // namespace weft::detail::registry
