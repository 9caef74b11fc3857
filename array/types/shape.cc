#include "weft/array/types/shape.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <span>

#include "weft/array/base/error.h"

namespace weft {

std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
  return stream << detail::to_string(shape);
}

namespace detail {

std::string to_string(const Shape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

namespace {

// Apart from `checked_size`, which every node calls.
[[noreturn, gnu::noinline]] void refuse(const Shape& shape, int64_t itemsize) {
  if (shape.size() > kMaxRank) {
    throw ValueError(
        fmt::format("an array has at most {} dimensions, found {}", kMaxRank, shape.size()));
  }
  if (std::ranges::min(shape) < 0) {
    throw ValueError(fmt::format("negative dimensions are not allowed: {}", to_string(shape)));
  }
  throw ValueError(
      fmt::format("array is too big: shape {} of {}-byte elements does not fit 63 bits",
                  to_string(shape), itemsize));
}

}  // namespace

int64_t checked_size(const Shape& shape, int64_t itemsize) {
  int64_t bytes = std::max<int64_t>(itemsize, 1);
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (extent < 0 || (extent > 0 && __builtin_mul_overflow(bytes, extent, &bytes)))
      refuse(shape, itemsize);
    count *= extent;
  }
  if (shape.size() > kMaxRank) refuse(shape, itemsize);
  return count;
}

int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    throw ValueError(fmt::format("array is too big: {} + {} does not fit 63 bits", a, b));
  }
  return sum;
}

int64_t checked_multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    throw ValueError(fmt::format("array is too big: {} * {} does not fit 63 bits", a, b));
  }
  return product;
}

Shape sub_shape(const Shape& shape, int begin, int end) {
  return std::span(shape.begin() + begin, shape.begin() + end);
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  const Shape& shorter = a.size() < b.size() ? a : b;
  Shape result = a.size() < b.size() ? b : a;
  int64_t* extent = result.end() - shorter.size();
  for (const int64_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (other != 1 && other != *extent) {
      throw ShapeError(fmt::format("operands could not be broadcast together with shapes {} and {}",
                                   to_string(a), to_string(b)));
    }
    ++extent;
  }
  return result;
}

int normalize_axis(int64_t axis, int ndim) {
  if (axis < -ndim || axis >= ndim) {
    throw IndexError(fmt::format("axis {} is out of bounds for array of dimension {}", axis, ndim));
  }
  return static_cast<int>(axis < 0 ? axis + ndim : axis);
}

int64_t normalize_index(int64_t index, int axis, int64_t extent) {
  if (index < -extent || index >= extent) {
    throw IndexError(fmt::format(fmt::runtime(kIndexOutOfBounds), fmt::arg("value", index),
                                 fmt::arg("axis", axis), fmt::arg("size", extent)));
  }
  return index < 0 ? index + extent : index;
}

}  // namespace detail
}  // namespace weft
