#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/series/series.h"

// Polynomials that approximate functions to within the rounding of float32 or float64.
namespace weft::detail {

using series::ByWidth;

// Horner's rule, for two or more coefficients, lowest degree first.
template <class T>
Array horner(std::span<const T> coefficients, const Array& x) {
  Array sum = x * coefficients.back();
  for (size_t i = coefficients.size() - 2; i > 0; --i) sum = (std::move(sum) + coefficients[i]) * x;
  return std::move(sum) + coefficients[0];
}

// The polynomial that `series` has for the dtype of `x`.
template <class ForFloat, class ForDouble>
Array polynomial(const ByWidth<ForFloat, ForDouble>& series, const Array& x) {
  return x.dtype() == float64 ? horner<double>(series.for_double, x)
                              : horner<float>(series.for_float, x);
}

}  // namespace weft::detail
