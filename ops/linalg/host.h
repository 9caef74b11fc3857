#pragma once

#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/linalg/kernels/kernels.h"

// The factorisations that iterate or reflect run on the host, whatever the device.
namespace weft::detail {

// What a kernel gives for one matrix.
struct Factor {
  DType dtype_for(DType input) const { return field != nullptr ? field(input) : input; }

  Shape shape;
  DType (*field)(DType) = nullptr;  // `real_dtype` or `complex_dtype`, if it is always that.
};

// Runs `kernel` on each set of matrices of `inputs`, whose leading axes broadcast. Integers are
// computed in float64, whatever `float_type` rounds the results to. Each result has those axes and
// then the shape of one of `factors`. If the kernel fails, the ValueError says `failure`. Without
// `backward`, to differentiate a result is a TraceError.
std::vector<Array> for_each_matrix(kernels::Kernel kernel, std::vector<Array> inputs,
                                   const std::vector<Factor>& factors,
                                   const prim::Backward& backward, const char* failure = "");

}  // namespace weft::detail
