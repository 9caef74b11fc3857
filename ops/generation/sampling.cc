// Draws from the items of an array.

#include <cmath>
#include <limits>

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/random.h"

namespace weft::random {

using detail::message;
using detail::Reduction;
using detail::require;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// What is drawn from: the slices of an array along an axis, or the integers below a count.
class Population {
 public:
  Population(const ArrayLike& given, Int axis) : items_(given.array()) {
    if (items_.ndim() > 0) {
      axis_ = detail::normalize_axis(axis, items_.ndim());
      count_ = items_.shape(axis_);
      return;
    }
    if (!detail::is_integer(items_.dtype())) {
      throw ValueError(message("expected an array or a count, got a {} scalar", items_.dtype()));
    }
    count_ = given.if_scalar() ? given.if_scalar()->as<int64_t>() : items_.item<int64_t>();
    if (count_ < 0) throw ValueError(message("a count must not be negative, got {}", count_));
  }

  int64_t count() const { return count_; }

  Array at(const Array& positions) const {
    return items_.ndim() == 0 ? positions : prim::gather(items_, {&positions, 1}, axis_);
  }

 private:
  Array items_;
  int axis_ = 0;
  int64_t count_;
};

// How far from one a sum of probabilities may be: as in NumPy, the root of the dtype's epsilon.
double sum_tolerance(DType dtype) {
  if (detail::is_half(dtype)) return dtype == float16 ? 0x1p-5 : std::sqrt(0x1p-7);
  return std::sqrt(dtype == float32 ? std::numeric_limits<float>::epsilon()
                                    : std::numeric_limits<double>::epsilon());
}

Array checked_probabilities(const Array& given, int64_t count) {
  if (given.shape() != Shape{count}) {
    throw ShapeError(message("p must have shape ({},), got {}", count, given.shape()));
  }
  const Array cast = prim::cast(given, detail::promote(given.dtype(), float32));
  const Array p = require(cast >= 0, "probabilities must not be negative or NaN", cast);
  const Array excess = prim::map(kAbsolute, prim::reduce(Reduction::kSum, p, {0}) - 1);
  return require(excess <= sum_tolerance(given.dtype()), "probabilities do not sum to 1", p);
}

// Running totals in fixed point are exact, so no item is lost to rounding however many there are.
Array weighted_positions(Generator& generator, const Array& p, const Shape& shape) {
  const Array totals = prim::scan(Reduction::kSum, prim::cast(p * 0x1p62, int64), 0);
  return prim::search_sorted(totals, generator.integers(0, totals(-1), shape), /*right=*/true);
}

// Each item waits an exponential time of rate p. Their order of arrival is that of drawing one
// after another (Efraimidis and Spirakis, 2006), and at least `needed` must arrive.
Array weighted_order(Generator& generator, const Array& p, int64_t needed) {
  const Array possible = prim::reduce(Reduction::kSum, prim::cast(p > 0, int64), {0});
  const Array rate = require(possible >= needed, "p has fewer non-zero entries than size", p);
  const Array wait = -prim::map(kLog1p, -generator.uniform(p.shape(), {.dtype = p.dtype()}));
  return prim::argsort(prim::map(kLog, wait) - prim::map(kLog, rate), 0);
}

}  // namespace

Array Generator::permutation(const ArrayLike& x, const PermutationOptions& options) {
  const auto scope = scope_of::permutation(x, options);
  const Population population(x, options.axis);
  return population.at(prim::argsort(bits({population.count()}), 0));
}

Array Generator::sample(const ArrayLike& a, const OptionalShape& size,
                        const ChoiceOptions& options) {
  const auto scope = scope_of::choice(a, size, options);
  const Population population(a, options.axis);
  const Shape& shape = size.values();
  const int64_t wanted = detail::checked_size(shape, int64.itemsize());
  const int64_t count = population.count();
  if (wanted > count && (count == 0 || !options.replace)) {
    throw ValueError(message("cannot draw {} items from {}{}", wanted, count,
                             options.replace ? "" : " without replacement"));
  }
  std::optional<Array> p;
  if (options.p.has_value()) p = checked_probabilities(options.p.array(), count);
  if (options.replace) {
    return population.at(p ? weighted_positions(*this, *p, shape) : integers(0, count, shape));
  }
  const Array order = p ? weighted_order(*this, *p, wanted) : permutation(count);
  return population.at(prim::reshape(prim::slice_axis(order, 0, 0, wanted), shape));
}

}  // namespace weft::random
