#pragma once

#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/linalg/kernels/kernels.h"

// The factorisations that iterate or reflect run on the host, whatever the device.
namespace weft::detail {

inline constexpr char kEigenvalueFailure[] =
    "eigenvalues did not converge; is there a NaN or an infinity?";

// Runs `kernel` on each set of matrices of `inputs`, whose leading axes broadcast. Integers are
// computed in float64, whatever `float_type` rounds the results to. Each result has those axes and
// then one of `shapes`. If the kernel fails, the ValueError says `failure`. Without `backward`, to
// differentiate a result is a TraceError.
std::vector<Array> for_each_matrix(kernels::Kernel kernel, std::vector<Array> inputs,
                                   const std::vector<Shape>& shapes, const prim::Backward& backward,
                                   const char* failure = "");

// The eigenvalues of each square matrix, and its eigenvectors if they are wanted. Each complex
// number is two elements along the last axis.
std::vector<Array> eigenpairs(const Array& x, bool with_vectors);

// Such `pairs` as complex numbers whose parts have `dtype`.
Array as_complex(const Array& pairs, DType dtype);

}  // namespace weft::detail
