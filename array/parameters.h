#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>

#include "weft/array/base/concepts.h"
#include "weft/array/types/shape.h"

// Parameter types that give NumPy's spellings one meaning under both Clang and GCC.
namespace weft {

// Python's None. Every std::optional accepts it.
inline constexpr std::nullopt_t none = std::nullopt;

// The first member of every options struct. It keeps `{0}` and `{0, 2}` from matching the struct.
struct KeywordsOnly {
  explicit KeywordsOnly() = default;
};

// An integer or a list of them. This is one class, since overloads would send `{3}` to the integer.
class Ints {
 public:
  template <detail::Integer N>
  Ints(N scalar) : values_{scalar}, is_scalar_(true) {}
  template <std::same_as<Int> N>
  Ints(N scalar) : Ints(scalar.value) {}
  Ints(std::initializer_list<Int> list) : values_(list) {}
  template <detail::Integers Range>
  Ints(const Range& list) : values_(list) {}

  bool is_scalar() const { return is_scalar_; }
  const Shape& values() const { return values_; }

 private:
  Shape values_;
  bool is_scalar_ = false;
};

// An axis, a list of axes, or `none` for all of them. No axes, `{}`, is Python's `()`.
//
// There is no initializer_list constructor: given one, GCC 12 reads `{.ddof = 1}` as axis 1.
class Axes {
 public:
  template <detail::Integer... N>
  Axes(N... axes) : values_{axes...} {}
  template <detail::Integers Range>
  Axes(const Range& axes) : values_(axes) {}
  Axes(std::nullopt_t) : is_none_(true) {}

  bool is_none() const { return is_none_; }
  const Shape& values() const { return values_; }

 private:
  Shape values_;
  bool is_none_ = false;
};

namespace detail {

// The axes, in the order given, counted from the front; for `none`, all `ndim` of them. One out of
// range is an IndexError, and a repeated one a ValueError.
Dims normalize_axes(const Axes& axes, int ndim);

}  // namespace detail
}  // namespace weft
