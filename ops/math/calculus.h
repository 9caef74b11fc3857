#pragma once

#include <optional>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/math/per_axis.h"

// Differences, integrals and interpolation of sampled values.
namespace weft {

struct DiffOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray prepend = none;  // Joined before `a` along the axis. A scalar fills one slice.
  OptionalArray append = none;   // The same, after `a`.
};

// Each element minus the one before it along `axis`, taken `n` times. Bools give whether they
// differ.
template <class = void>
Array diff(const ArrayLike& a, Int n = 1, Int axis = -1, const DiffOptions& options = {});

struct Ediff1dOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray to_end = none;    // Follows the differences.
  OptionalArray to_begin = none;  // Precedes them.
};

// The differences between consecutive elements of `ary` flattened, in its dtype.
Array ediff1d(const ArrayLike& ary, const Ediff1dOptions& options = {});

struct GradientOptions {
  KeywordsOnly _ = KeywordsOnly();
  Axes axis = none;
  Int edge_order = 1;  // The order of the one-sided differences at the ends: 1 or 2.
};

// The slope of sampled values along each axis, by central differences; `grad` differentiates a
// function. `spacing` is a step or coordinates for every axis, or a list with one for each.
template <class = void>
std::vector<Array> gradient(const ArrayLike& f, const PerAxis& spacing = 1,
                            const GradientOptions& options = {});

struct TrapzOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike dx = 1.0;  // The step between samples, if there is no `x`.
  Int axis = -1;
};

// The integral of `y`, sampled at `x`, by the trapezoid rule.
template <class = void>
Array trapz(const ArrayLike& y, const OptionalArray& x = none, const TrapzOptions& options = {});

// NumPy 2's name for `trapz`.
template <class = void>
Array trapezoid(const ArrayLike& y, const OptionalArray& x = none,
                const TrapzOptions& options = {});

struct UnwrapOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray discont = none;  // Smaller jumps are left alone. At least half the period.
  Int axis = -1;
  ArrayLike period = 2 * pi;  // Integers stay integers if this is one.
};

// Adds multiples of the period, so that no step along the axis is longer than half of it.
Array unwrap(const ArrayLike& p, const UnwrapOptions& options = {});

struct InterpOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray left = none;            // The value before the first point; else that point's.
  OptionalArray right = none;           // The value after the last point; else that point's.
  std::optional<double> period = none;  // Makes the coordinates cyclic; `xp` may then be unsorted.
};

// The values at `x` of the straight lines that join the points (`xp`, `fp`). `xp` must ascend.
Array interp(const ArrayLike& x, const ArrayLike& xp, const ArrayLike& fp,
             const InterpOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/calculus.inc"  // IWYU pragma: export
