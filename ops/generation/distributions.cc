// Turns a generator's bits into floats and integers.

#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/random.h"

namespace weft::random {

using detail::check_broadcasts;
using detail::float_dtype;
using detail::message;
using detail::require;
using detail::working_dtype;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

constexpr uint64_t kLowWord = 0xffffffff;

// [0, 1), from as many of the high bits as the dtype holds exactly.
Array unit_interval(const Array& bits, DType dtype) {
  if (dtype == float64) return prim::cast(prim::bitcast(bits >> 11, int64), float64) * 0x1p-53;
  return prim::cast(prim::cast(bits >> 40, int32), float32) * 0x1p-24;
}

// As in NumPy, a bound loses its fraction.
Array integer_bound(const ArrayLike& bound) {
  const Array array = bound.array();
  return detail::is_float(array.dtype()) ? bound.array(int64) : array;
}

bool fits_int32(const ArrayLike& bound) {
  return bound.if_scalar() != nullptr && bound.if_scalar()->fits(int32);
}

// Whether `dtype` holds all of [low, high).
Array holds_range(DType dtype, const Array& low, const Array& high) {
  if (dtype == uint64) return low >= 0;
  const int64_t digits = dtype == bool_ ? 1 : 8 * dtype.itemsize() - detail::is_signed(dtype);
  const uint64_t end = uint64_t{1} << digits;
  return (low >= (detail::is_signed(dtype) ? static_cast<int64_t>(-end) : 0)) & (high <= end);
}

// floor(f * (last + 1)), by long multiplication on 32-bit words. The fraction f has twice the words
// of `last`: those of `coarse`, and then of `fine`. `narrow` promises that `last` is one word, so
// that `fine` need not be computed.
Array scale_fraction(const Array& fine, const Array& coarse, const Array& last, bool narrow) {
  const Array low_factor = (last & kLowWord) + 1;
  if (narrow) return ((coarse >> 32) * low_factor + ((coarse & kLowWord) * low_factor >> 32)) >> 32;
  const Array tail = prim::select(last > kLowWord, fine, 0);
  Array carry = prim::constant(0, uint64, last.device());
  for (const Array& word : {tail & kLowWord, tail >> 32, coarse & kLowWord, coarse >> 32}) {
    carry = ((word * low_factor + (carry & kLowWord)) >> 32) + (carry >> 32) + word * (last >> 32);
  }
  return carry;
}

}  // namespace

Array Generator::uniform(const Ints& shape, const UniformOptions& options) {
  const auto scope = scope_of::uniform(shape, options);
  const DType dtype = float_dtype({&options.low, &options.high}, options.dtype);
  const DType working = working_dtype(dtype);
  const Array low = options.low.array(dtype);
  const Array high = options.high.array(dtype);
  const Array distance = prim::map(kSubtract, high, low, working);
  check_broadcasts(distance.shape(), shape.values());
  const Array width = require((distance >= 0) & (distance < inf),
                              "high - low must be finite and not negative", distance);
  const Array x = prim::cast(unit_interval(bits(shape.values()), working) * width + low, dtype);
  // Rounding gives each bound half a share, so moving that of `high` to `low` evens them out.
  return prim::select(x < high, x, low);
}

// Box and Muller's transform.
Array Generator::normal(const Ints& shape, const NormalOptions& options) {
  const auto scope = scope_of::normal(shape, options);
  const DType dtype = float_dtype({&options.loc, &options.scale}, options.dtype);
  const DType working = working_dtype(dtype);
  const Array loc = options.loc.array(working);
  const Array given = options.scale.array(working);
  check_broadcasts(detail::broadcast_shapes(loc.shape(), given.shape()), shape.values());
  const Array scale = require(~(given < 0), "scale must not be negative", given);
  const Array first = bits(shape.values());
  const Array second = working == float64 ? bits(shape.values()) : first << 32;
  const Array radius = prim::map(kSqrt, prim::map(kLog, 1 - unit_interval(first, working)) * -2);
  const Array cosine = prim::map(kCos, unit_interval(second, working) * (2 * pi));
  return prim::cast(radius * cosine * scale + loc, dtype);
}

Array Generator::random(const Ints& size, const DTypeOptions& options) {
  const detail::OpScope scope("random");
  return uniform(size, {.dtype = options.dtype});
}

Array Generator::standard_normal(const Ints& size, const DTypeOptions& options) {
  const detail::OpScope scope("standard_normal");
  return normal(size, {.dtype = options.dtype});
}

Array Generator::lognormal(const Ints& size, const LognormalOptions& options) {
  const auto scope = scope_of::lognormal(size, options);
  const detail::Draw draw(size, {&options.mean, &options.sigma}, options.dtype);
  const Array sigma = draw.not_negative(options.sigma, "sigma must not be negative");
  return draw.round(
      prim::map(kExp, normal(size, {.loc = draw.real(options.mean), .scale = sigma})));
}

Array Generator::integers(const ArrayLike& low, const OptionalArray& high,
                          const OptionalShape& size, DType dtype) {
  const auto scope = scope_of::integers(low, high, size, dtype);
  if (!high.has_value()) return integers(0, low, size, dtype);
  if (!detail::is_integer(dtype) && dtype != bool_) {
    throw DTypeError(message("dtype must be an integer or bool, got {}", dtype));
  }
  const Array start = integer_bound(low);
  const Array stop = integer_bound(high);
  const Array origin = prim::cast(start, uint64);
  Array last = prim::cast(stop, uint64) - origin - 1;
  const Shape shape = size.is_none() ? last.shape() : size.values();
  check_broadcasts(last.shape(), shape);
  if (shape.contains(0)) return zeros(shape, dtype);
  last = require(start < stop, "low must be less than high", last);
  last = require(holds_range(dtype, start, stop), "low or high is out of bounds for dtype", last);
  const bool narrow = dtype.itemsize() <= 4 || (fits_int32(low) && fits_int32(high));
  const Array fine = bits(shape);
  return prim::cast(scale_fraction(fine, bits(shape), last, narrow) + origin, dtype);
}

}  // namespace weft::random
