#pragma once

#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>

#include "weft/array/base/concepts.h"
#include "weft/array/base/small_vector.h"

namespace weft {

// An integer of any C++ type, so that `{v.size(), -1}` does not narrow. An unsigned value past
// the range of int64 saturates, rather than turning negative.
struct Int {
  template <detail::Integer T>
  constexpr Int(T n)
      : value(n > 0 && static_cast<int64_t>(n) < 0 ? INT64_MAX : static_cast<int64_t>(n)) {}
  constexpr operator int64_t() const { return value; }

  int64_t value;
};

namespace detail {

// One integer for each axis.
using Dims = SmallVector<int64_t, 4>;

}  // namespace detail

// The extent of each axis. Shapes compare with `==` and print as in Python: `(2, 3)`.
//
// A shape has `size`, `empty`, `[]`, `back`, `data`, `begin`, `end` and `push_back` as a
// `std::vector<int64_t>` does, but its size is an `int`. Its other inherited members are internal.
class Shape : public detail::Dims {
 public:
  Shape() = default;
  Shape(std::initializer_list<Int> extents) { append(extents); }
  template <detail::Integers Range>
  Shape(const Range& extents) {
    for (const Int extent : extents) push_back(extent);
  }

  friend bool operator==(const Shape& a, const Shape& b) {
    return static_cast<const detail::Dims&>(a) == static_cast<const detail::Dims&>(b);
  }
  friend std::ostream& operator<<(std::ostream& stream, const Shape& shape);
};

namespace detail {

inline constexpr int kMaxRank = 64;

std::string to_string(const Shape& shape);

// The number of elements of a shape that has passed `checked_size`.
inline int64_t element_count(const Dims& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

// The number of elements. Throws a ValueError for a negative extent, more than kMaxRank axes, or
// non-zero extents whose product with `itemsize` does not fit 63 bits.
int64_t checked_size(const Shape& shape, int64_t itemsize);

// Arithmetic on extents, which throws a ValueError rather than overflow.
int64_t checked_add(int64_t a, int64_t b);
int64_t checked_multiply(int64_t a, int64_t b);

constexpr int64_t ceil_divide(int64_t a, int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }

// The extents of axes [begin, end).
Shape sub_shape(const Shape& shape, int begin, int end);

// The shape that both broadcast to, or a ShapeError.
Shape broadcast_shapes(const Shape& a, const Shape& b);

// Counts a negative axis from the end. One out of range is an IndexError.
int normalize_axis(int64_t axis, int ndim);

// The same for an index along `axis`.
int64_t normalize_index(int64_t index, int axis, int64_t extent);

inline constexpr char kIndexOutOfBounds[] =
    "index {value} is out of bounds for axis {axis} with size {size}";

}  // namespace detail
}  // namespace weft
