#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Products of vectors, matrices and tensors.
namespace weft {
namespace detail {
struct CallRecord;
}  // namespace detail

// The matrix product over the last two axes; the leading axes broadcast. A vector counts as a row
// on the left and as a column on the right, and that axis is dropped from the result.
Array matmul(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Sums products over the last axis of `a` and the second to last (or only) axis of `b`. If either
// is 0-d, it multiplies.
Array dot(const ArrayLike& a, const ArrayLike& b);

// Sums products over the last axis of each. If either is 0-d, it multiplies.
Array inner(const ArrayLike& a, const ArrayLike& b);

// The sum of the products of two arrays of one size, both flattened.
Array vdot(const ArrayLike& a, const ArrayLike& b);

struct VecdotOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int axis = -1;  // The axis of each operand that holds its vectors.
  bool keepdims = false;
  std::optional<DType> dtype = none;
};

// The dot product of each pair of vectors. The other axes broadcast.
Array vecdot(const ArrayLike& x1, const ArrayLike& x2, const VecdotOptions& options = {});

// Each matrix in the last two axes of `x1` times the vector in the last axis of `x2`. The other
// axes broadcast.
Array matvec(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// Each vector in the last axis of `x1` times the matrix in the last two axes of `x2`. The other
// axes broadcast.
Array vecmat(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options);

// The matrix of every element of `a` times every element of `b`, both flattened.
Array outer(const ArrayLike& a, const ArrayLike& b);

// The Kronecker product: a block for each element of `a`, which holds that element times `b`.
Array kron(const ArrayLike& a, const ArrayLike& b);

struct CrossOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int axisa = -1;                  // The axis of `a` that holds its vectors.
  Int axisb = -1;                  // The same for `b`.
  Int axisc = -1;                  // The same for the result.
  std::optional<Int> axis = none;  // Overrides all three.
};

// The cross product of vectors of three elements. The other axes broadcast.
Array cross(const ArrayLike& a, const ArrayLike& b, const CrossOptions& options = {});

// The axes that `tensordot` sums over: a count, for the last ones of `a` with the first ones of
// `b`, or the axes of each, as in `{1, 0}` and `{{1, 0}, {0, 1}}`.
class AxisPairs {
 public:
  template <detail::Integer N>
  AxisPairs(N count) : count_(count) {}
  AxisPairs(const Ints& of_a, const Ints& of_b) : of_a_(of_a.values()), of_b_(of_b.values()) {}

 private:
  friend Array tensordot(const ArrayLike& a, const ArrayLike& b, const AxisPairs& axes);
  friend void add_attribute(detail::CallRecord& call, const char* name, const AxisPairs& axes);

  Int count_ = 0;
  Shape of_a_;
  Shape of_b_;
};

// Sums products over pairs of axes. The result has the other axes of `a`, then those of `b`.
Array tensordot(const ArrayLike& a, const ArrayLike& b, const AxisPairs& axes = 2);

// Each square matrix in the last two axes, raised to the power `n` by repeated squaring. For a
// negative power, use `linalg::matrix_power`.
Array matrix_power(const ArrayLike& a, Int n);

// The product of two or more matrices, in the order that takes the fewest multiplications. The
// first and the last may be vectors.
Array multi_dot(const Arrays& arrays);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/products.inc"  // IWYU pragma: export
