#pragma once

#include <Eigen/Core>

#include "weft/ops/linalg/kernels/kernels.h"

// Kernels copy into one matrix type, so that each of Eigen's algorithms is compiled once.
namespace weft::detail::kernels {

using Matrix = Eigen::MatrixXd;

template <class Value>
using COrder = Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Matrix load(const HostMatrix<const void>& input) {
  const auto [data, is_float32, rows, cols] = input;
  if (!is_float32) return COrder<double>::Map(static_cast<const double*>(data), rows, cols);
  return COrder<float>::Map(static_cast<const float*>(data), rows, cols).cast<double>();
}

inline void store(const Matrix& values, const HostMatrix<void>& result) {
  const auto [data, is_float32, rows, cols] = result;
  if (is_float32) {
    COrder<float>::Map(static_cast<float*>(data), rows, cols) = values.cast<float>();
  } else {
    COrder<double>::Map(static_cast<double*>(data), rows, cols) = values;
  }
}

}  // namespace weft::detail::kernels
