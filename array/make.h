#pragma once

#include <concepts>
#include <limits>
#include <numbers>
#include <optional>
#include <vector>

#include "weft/array/array_like.h"
#include "weft/array/parameters.h"

namespace weft {

inline constexpr double pi = std::numbers::pi;
inline constexpr double e = std::numbers::e;
inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

struct ArrayOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int ndmin = 0;  // Leading axes of extent one are added until there are this many.
};

// An array of the given numbers, braces or container, which are copied.
Array array(const ArrayLike& object, std::optional<DType> dtype = none,
            const ArrayOptions& options = {});
Array array(const ArrayLike& object, const ArrayOptions& options);

// Arrays of one shape, as the rows of another.
template <std::same_as<std::vector<Array>> Rows>
Array array(const Rows& rows, std::optional<DType> dtype = none) {
  return array(ArrayLike(std::vector<ArrayLike>(rows.begin(), rows.end())), dtype);
}

// An array of zeros, of the default float dtype unless one is given.
Array zeros(const Ints& shape, std::optional<DType> dtype = none);

// An array of ones, of the default float dtype unless one is given.
Array ones(const Ints& shape, std::optional<DType> dtype = none);

// `fill_value` broadcast to `shape`, in its own dtype unless one is given.
Array full(const Ints& shape, const ArrayLike& fill_value, std::optional<DType> dtype = none);

// Evenly spaced values from `start` up to, but without, `stop`. Floats are computed in float64 and
// rounded once.
Array arange(const ArrayLike& stop, std::optional<DType> dtype = none);
Array arange(const ArrayLike& start, const ArrayLike& stop, std::optional<DType> dtype);
Array arange(const ArrayLike& start, const ArrayLike& stop, const ArrayLike& step = 1,
             std::optional<DType> dtype = none);

}  // namespace weft
