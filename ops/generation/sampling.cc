// Draws from the items of an array.

#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/noise.h"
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

Array checked_probabilities(const Array& given, int64_t count) {
  if (given.shape() != Shape{count}) {
    throw ShapeError(message("p must have shape ({},), got {}", count, given.shape()));
  }
  const Array cast = prim::cast(given, detail::promote(given.dtype(), float32));
  const Array p = require(cast >= 0, "probabilities must not be negative or NaN", cast);
  const Array excess = prim::map(kAbsolute, prim::reduce(Reduction::kSum, p, {0}) - 1);
  return require(excess <= detail::sum_tolerance(given.dtype()), "probabilities do not sum to 1",
                 p);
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

Array Generator::permuted(const ArrayLike& x, const PermutedOptions& options) {
  const auto scope = scope_of::permuted(x, options);
  const Array items = x.array();
  if (!options.axis) return prim::reshape(permutation(prim::ravel(items)), items.shape());
  const int axis = detail::normalize_axis(*options.axis, items.ndim());
  if (items.size() == 0) return prim::copy(items);
  const int last = items.ndim() - 1;
  const Array rows = prim::move_axis(items, axis, last);
  const Array all = prim::reshape(prim::iota(rows.size(), rows.device()), rows.shape());
  const Array positions = all(ellipsis, slice(1)) + prim::argsort(bits(rows.shape()), last);
  return prim::move_axis(prim::gather(prim::ravel(rows), {&positions, 1}, 0), last, axis);
}

// The largest of the logits, each with Gumbel noise added.
Array Generator::categorical(const Ints& size, const CategoricalOptions& options) {
  const auto scope = scope_of::categorical(size, options);
  const detail::Draw draw(size, {&detail::required(options.logits, "logits")}, none);
  const Array given = prim::stop_gradient(options.logits.array(draw.working()));
  const int last = given.ndim() - 1;
  const Array logits = draw.vectors(
      prim::move_axis(given, detail::normalize_axis(options.axis, given.ndim()), last), "logits");
  const Array largest = prim::reduce(Reduction::kMax, logits, {last}, /*keepdims=*/true);
  const Array relative = require(prim::map(kAbsolute, largest) < inf,
                                 "the largest logit must be finite", logits - largest);
  detail::Noise source(bits(draw.shape_with(logits.shape(last))), draw.working());
  const Array scores = relative - prim::map(kLog, source.exponential());
  return prim::reduce(Reduction::kArgMax, scores, {scores.ndim() - 1});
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
