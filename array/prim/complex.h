#pragma once

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

// Complex arithmetic. Sums and products are scalar ops, which the scheduler splits into parts. All
// else is composed here from functions of the parts, so it fuses and differentiates as those do.
namespace weft::detail::prim {

// Of two arrays of float32, or two of float64. They broadcast.
Array complex(const Array& re, const Array& im);

// Any other number is its own real part and its own conjugate, and has an imaginary part of zero.
Array real(const Array& z);
Array imag(const Array& z);
Array conjugate(const Array& z);

// `re * re + im * im`, or the square of a real.
Array squared_magnitude(const Array& z);

// What a `function` of reals gives for each part of `z`, joined again.
template <class Function>
Array on_parts(const Array& z, const Function& function) {
  return is_complex(z.dtype()) ? complex(function(real(z)), function(imag(z))) : function(z);
}

// What `map`, `cast` and the folds do with complex operands, which have one dtype. Order is by the
// real part and then by the imaginary one, as in NumPy.
Array complex_map(ScalarOp op, const Array& z);
Array complex_map(ScalarOp op, const Array& a, const Array& b);
Array complex_cast(const Array& x, DType dtype);
Array complex_reduce(Reduction reduction, const Array& z, const Dims& axes);
Array complex_scan(Reduction reduction, const Array& z, int axis);
Array complex_argsort(const Array& z, int axis);
// Here one of the two may be real.
Array complex_matmul(const Array& a, const Array& b);

}  // namespace weft::detail::prim
