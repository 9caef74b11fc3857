#include "weft/ops/math/convolve.h"

#include "weft/array/prim.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

Array reversed(const Array& x) { return prim::flip_axis(x, 0); }

// The overlaps in which all of `kernel` lies over `signal`.
Array overlapping(const Array& signal, const Array& kernel) {
  // Dots shorter than this are slower than adding up a shifted signal for each tap.
  constexpr int64_t kShortestDot = 20;
  const Array windows = prim::window(signal, {0}, kernel.size());
  const Array column = prim::insert_axis(kernel, 1);
  if (kernel.size() >= kShortestDot) return prim::ravel(prim::matmul(windows, column));
  return prim::reduce(detail::Reduction::kSum, windows.T() * column, {0});
}

// The `count` overlaps in which `kernel` hangs over the start of `signal`, the shortest first.
// The overhang is masked: padding alone would turn an infinite tap into NaN.
Array overhanging(const Array& signal, const Array& kernel, int64_t count) {
  const int64_t taps = kernel.size();
  const Array inside = prim::slice_axis(signal, 0, 0, taps - 1);
  if (count == 0) return prim::slice_axis(inside, 0, 0, 0);
  const Array zero = prim::constant(false, signal.dtype(), signal.device());
  const Array parts[] = {prim::broadcast(zero, {count}), inside};
  const Array padded = prim::concatenate(parts, 0);
  const Array is_inside = prim::iota(padded.size(), padded.device()) >= count;
  const Array products = prim::select(prim::window(is_inside, {0}, taps),
                                      prim::window(padded, {0}, taps) * kernel, zero);
  return prim::reduce(detail::Reduction::kSum, products, {1});
}

// Correlates a signal with a kernel of its dtype that is no longer. The result is not yet rounded.
Array slide(const Array& long_one, const Array& short_one, std::string_view mode) {
  if (mode != "full" && mode != "same" && mode != "valid") {
    throw ValueError(message("mode must be \"full\", \"same\" or \"valid\", got {:?}", mode));
  }
  const Array signal = prim::widen_terms(long_one);
  const Array kernel = prim::cast(short_one, signal.dtype());
  const int64_t taps = kernel.size();
  Array complete = overlapping(signal, kernel);
  if (mode == "valid") return complete;

  const int64_t before = mode == "full" ? taps - 1 : taps / 2;
  const int64_t after = mode == "full" ? taps - 1 : (taps - 1) / 2;
  const Array parts[] = {overhanging(signal, kernel, before), complete,
                         reversed(overhanging(reversed(signal), reversed(kernel), after))};
  return prim::concatenate(parts, 0);
}

void check_vectors(const Array& a, const Array& v) {
  if (a.ndim() == 1 && v.ndim() == 1 && a.size() > 0 && v.size() > 0) return;
  throw ShapeError(
      message("expected vectors that are not empty, got shapes {} and {}", a.shape(), v.shape()));
}

}  // namespace

Array convolve(const ArrayLike& a, const ArrayLike& v, std::string_view mode) {
  const auto scope = scope_of::convolve(a, v, mode);
  const prim::CommonType type(Arrays{a, v});
  const Array x = array(type.operand(a), {.ndmin = 1});
  const Array y = array(type.operand(v), {.ndmin = 1});
  check_vectors(x, y);
  return type.round(x.size() >= y.size() ? slide(x, reversed(y), mode)
                                         : slide(y, reversed(x), mode));
}

Array correlate(const ArrayLike& a, const ArrayLike& v, std::string_view mode) {
  const auto scope = scope_of::correlate(a, v, mode);
  const prim::CommonType type(Arrays{a, v});
  const Array x = type.operand(a);
  const Array y = prim::conjugate(type.operand(v));
  check_vectors(x, y);
  return type.round(x.size() >= y.size() ? slide(x, y, mode) : reversed(slide(y, x, mode)));
}

}  // namespace weft
