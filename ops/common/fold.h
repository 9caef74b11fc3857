#pragma once

#include <optional>

#include "weft/array/prim.h"

// What the reductions, the scans and the statistics share.
namespace weft::detail {

// `normalize_axes`, except that a 0-d array takes axis 0 or -1, as NumPy's ufunc reductions allow.
inline Dims fold_axes(const Axes& axis, int ndim) {
  if (ndim > 0 || axis.values().size() != 1) return normalize_axes(axis, ndim);
  normalize_axis(axis.values()[0], 1);
  return {};
}

// `x` in the dtype that a sum or product of it has: the one requested, or else 64 bits for bools
// and integers.
inline Array as_terms(const Array& x, std::optional<DType> requested) {
  const DType widened = is_unsigned(x.dtype()) ? uint64 : int64;
  return prim::cast(x, requested.value_or(is_inexact(x.dtype()) ? x.dtype() : widened));
}

inline Array replace_nan(const Array& x, double substitute) {
  return is_inexact(x.dtype()) ? prim::select(x == x, x, substitute) : x;
}

}  // namespace weft::detail
