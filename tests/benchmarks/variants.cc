#include "weft/tests/benchmarks/variants.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace weft::benchmarks {
namespace {

constexpr int64_t kNarrow = 16;

int64_t largest_prime(int64_t at_most) {
  for (int64_t divisor = 2; divisor * divisor <= at_most; ++divisor) {
    if (at_most % divisor == 0) return largest_prime(at_most - 1);
  }
  return at_most;
}

Row with_extents(Row row, int64_t (*change)(int64_t)) {
  for (Shape& shape : row.inputs) {
    for (int64_t& extent : shape) extent = change(extent);
  }
  return row;
}

// Of two factors, the inner one is small.
std::optional<Row> stretched(Row row, bool is_tall) {
  const Shape& given = row.inputs[0];
  if (given.size() != 2 || given != row.inputs.back()) return std::nullopt;
  const int64_t length = given[0] * given[1] / kNarrow;
  const Shape shape = is_tall ? Shape{length, kNarrow} : Shape{kNarrow, length};
  for (Shape& input : row.inputs) input = shape;
  if (row.inputs.size() == 2) row.inputs[is_tall ? 1 : 0] = {kNarrow, kNarrow};
  return row;
}

Row strided(Row row) {
  for (Shape& shape : row.inputs) shape.back() *= 2;
  // The views are taken in the timed call, as they must be for JAX.
  row.prepare = [prepare = row.prepare](const std::vector<Array>& inputs) -> Row::Work {
    return [prepare, inputs] {
      std::vector<Array> views = inputs;
      for (Array& view : views) view = view(ellipsis, slice(none, none, 2));
      return prepare(views)();
    };
  };
  return row;
}

}  // namespace

std::optional<Row> varied(Row row, std::string_view variant) {
  if (variant == "plain") return row;
  if (!row.can_vary) return std::nullopt;
  if (variant == "less_one") return with_extents(row, [](int64_t n) { return n - 1; });
  if (variant == "prime") {
    return with_extents(row, [](int64_t n) { return largest_prime(n * 9 / 10); });
  }
  if (variant == "tall" || variant == "wide") return stretched(row, variant == "tall");
  if (variant == "strided") return strided(row);
  if (variant != "float64")
    throw std::invalid_argument("no variant is named " + std::string(variant));
  row.dtype = float64;
  return row;
}

}  // namespace weft::benchmarks
