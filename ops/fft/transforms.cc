#include "weft/ops/fft/transforms.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "weft/array/prim.h"
#include "weft/ops/fft/generated/scopes.h"

namespace weft::fft {
namespace {

using detail::Fft;
using detail::message;
namespace prim = detail::prim;

enum class Direction : bool { kForward, kBackward };
using enum Direction;

// One transform along one axis.
struct Step {
  // `flips` takes the other sign in the exponent, and the same scale.
  Fft as_primitive(Direction direction, bool flips = false) const {
    const auto count = static_cast<double>(length);
    const bool is_divided = norm == (direction == kForward ? "forward" : "backward");
    return {axis, (direction == kBackward) != flips,
            norm == "ortho" ? 1 / std::sqrt(count)
            : is_divided    ? 1 / count
                            : 1};
  }

  int axis;
  int64_t length;
  std::string_view norm;
};

// The length that a transform has if none is given.
using DefaultLength = int64_t (*)(int64_t extent);
int64_t whole(int64_t extent) { return extent; }
int64_t mirrored(int64_t extent) { return 2 * (extent - 1); }

Step step_of(const Array& x, std::optional<Int> n, Int axis, std::string_view norm,
             DefaultLength otherwise = whole) {
  if (norm != "backward" && norm != "forward" && norm != "ortho") {
    throw ValueError(
        message("norm must be \"backward\", \"ortho\" or \"forward\", got {:?}", norm));
  }
  const int dim = detail::normalize_axis(axis, x.ndim());
  const int64_t length = n ? n->value : otherwise(x.shape()[dim]);
  if (length < 1) throw ValueError(message("a transform needs one point or more, got {}", length));
  return {dim, length, norm};
}

// One for each axis, of which the last is the one that a real transform halves.
std::vector<Step> steps_of(const Array& x, const Axes& s, const Axes& axes, std::string_view norm,
                           DefaultLength of_last = whole) {
  Shape dims = axes.values();
  for (int back = s.is_none() ? x.ndim() : s.values().size(); axes.is_none() && back > 0; --back) {
    dims.push_back(-back);
  }
  if (!s.is_none() && s.values().size() != dims.size()) {
    throw ValueError(message("s {} and axes {} differ in length", s.values(), dims));
  }
  std::vector<Step> steps;
  for (int i = 0; i < dims.size(); ++i) {
    const bool is_given = !s.is_none() && s.values()[i] != -1;
    steps.push_back(step_of(x, is_given ? std::optional<Int>(s.values()[i]) : none, dims[i], norm,
                            s.is_none() && i == dims.size() - 1 ? of_last : whole));
  }
  return steps;
}

Step take_last(std::vector<Step>& steps) {
  if (steps.empty()) throw IndexError("a real transform needs an axis");
  const Step last = steps.back();
  steps.pop_back();
  return last;
}

Array fitted(const Array& x, int axis, int64_t length) {
  Shape missing = x.shape();
  missing[axis] = length - missing[axis];
  if (missing[axis] <= 0) return prim::slice_axis(x, axis, 0, length);
  const Array zeros = prim::broadcast(prim::constant(0, x.dtype(), x.device()), missing);
  return prim::concatenate(std::array{x, zeros}, axis);
}

// Of float32, float64 or the complex dtypes.
Array samples_of(const ArrayLike& a) {
  detail::Promotion promotion = prim::promotion_of(a);
  if (!detail::is_inexact(promotion.result())) promotion.at_least_default_float();
  return prim::widen_half(a.array(promotion.result()));
}

Array as_complex(const Array& x) { return prim::cast(x, detail::complex_dtype(x.dtype())); }

Array of_complex(const Array& x, const Step& step, Direction direction) {
  return prim::fourier(as_complex(fitted(x, step.axis, step.length)), step.as_primitive(direction));
}

Array of_complex(Array x, const std::vector<Step>& steps, Direction direction) {
  for (const Step& step : std::views::reverse(steps)) x = of_complex(x, step, direction);
  return prim::detach(x);
}

// Backwards, these two are the inverses of each other's forward forms.
Array of_real(const Array& x, const Step& step, Direction direction) {
  if (detail::is_complex(x.dtype())) {
    throw DTypeError(
        message("the array must be real, got {}; use fft, or take its real", x.dtype()));
  }
  return prim::real_fourier(fitted(x, step.axis, step.length), step.as_primitive(direction));
}

Array of_hermitian(const Array& x, const Step& step, Direction direction) {
  return prim::hermitian_fourier(as_complex(fitted(x, step.axis, step.length / 2 + 1)), step.length,
                                 step.as_primitive(direction));
}

}  // namespace

Array fft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::fft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_complex(x, step_of(x, n, axis, norm), kForward);
}

Array ifft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::ifft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_complex(x, step_of(x, n, axis, norm), kBackward);
}

Array rfft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::rfft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_real(x, step_of(x, n, axis, norm), kForward);
}

Array irfft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::irfft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_hermitian(x, step_of(x, n, axis, norm, mirrored), kBackward);
}

Array hfft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::hfft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_hermitian(x, step_of(x, n, axis, norm, mirrored), kForward);
}

Array ihfft(const ArrayLike& a, std::optional<Int> n, Int axis, std::string_view norm) {
  const auto scope = scope_of::ihfft(a, n, axis, norm);
  const Array x = samples_of(a);
  return of_real(x, step_of(x, n, axis, norm), kBackward);
}

Array fftn(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::fftn(a, s, axes, norm);
  const Array x = samples_of(a);
  return of_complex(x, steps_of(x, s, axes, norm), kForward);
}

Array ifftn(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::ifftn(a, s, axes, norm);
  const Array x = samples_of(a);
  return of_complex(x, steps_of(x, s, axes, norm), kBackward);
}

Array rfftn(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::rfftn(a, s, axes, norm);
  const Array x = samples_of(a);
  std::vector<Step> steps = steps_of(x, s, axes, norm);
  const Step last = take_last(steps);
  return of_complex(of_real(x, last, kForward), steps, kForward);
}

Array irfftn(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::irfftn(a, s, axes, norm);
  const Array x = samples_of(a);
  std::vector<Step> steps = steps_of(x, s, axes, norm, mirrored);
  const Step last = take_last(steps);
  std::ranges::reverse(steps);
  return of_hermitian(of_complex(x, steps, kBackward), last, kBackward);
}

Array fft2(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::fft2(a, s, axes, norm);
  return fftn(a, s, axes, norm);
}

Array ifft2(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::ifft2(a, s, axes, norm);
  return ifftn(a, s, axes, norm);
}

Array rfft2(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::rfft2(a, s, axes, norm);
  return rfftn(a, s, axes, norm);
}

Array irfft2(const ArrayLike& a, const Axes& s, const Axes& axes, std::string_view norm) {
  const auto scope = scope_of::irfft2(a, s, axes, norm);
  return irfftn(a, s, axes, norm);
}

}  // namespace weft::fft
