#include "weft/gpu/kernels/monoid.h"

#include <limits>

#include "weft/array/schedule/unroll.h"
#include "weft/gpu/scalar/register_type.h"
#include "weft/gpu/scalar/scalar_ops.h"

namespace weft::detail::gpu {
namespace {

Value extreme(DType dtype, bool highest) {
  if (dtype == bool_) return highest;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (detail::is_float(dtype)) return highest ? kInfinity : -kInfinity;
  const uint64_t ones = ~uint64_t{0} >> (64 - 8 * dtype.itemsize());
  if (is_unsigned(dtype)) return highest ? ones : 0;
  return highest ? ones >> 1 : ~(ones >> 1);
}

Value neutral_number(ScalarOp op, DType dtype) {
  // Unlike 0.0, it leaves the sign of a zero alone.
  if (op == ScalarOp::kAdd) return detail::is_float(dtype) ? Value(-0.0) : Value(0);
  if (op == ScalarOp::kMultiply) return 1;
  if (detail::is_float(dtype) && (op == ScalarOp::kFmin || op == ScalarOp::kFmax)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return extreme(dtype, op == ScalarOp::kMinimum || op == ScalarOp::kFmin);
}

}  // namespace

Value identity(Reduction reduction, DType dtype) {
  return neutral_number(scalar_op_of(reduction), dtype).as(register_type(dtype));
}

Value combine(Reduction reduction, DType dtype, Value a, Value b) {
  return apply_op(combining_op(reduction, dtype), Values{a, b}, dtype, dtype);
}

Value combine(Combine how, DType dtype, Value old, Value update) {
  using enum Reduction;
  if (how == Combine::kSet) return update;
  return combine(how == Combine::kAdd   ? kSum
                 : how == Combine::kMin ? kMin
                                        : kMax,
                 dtype, old, update);
}

}  // namespace weft::detail::gpu
