#include "weft/gpu/kernels/eliminate.h"

#include <numbers>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu {

Elimination::Elimination(const Eliminate& how, const Pass& pass)
    : pass(pass),
      method(how.method),
      dtype(pass.output().dtype),
      batch(sub_shape(pass.domain, 0, pass.domain.size() - 2)),
      count(element_count(batch)),
      n(pass.arguments[0].layout.shape.back()),
      m(has_right_side() ? pass.domain.back() : 0),
      failure(how.can_fail() ? std::make_shared<const RangeCheck>(how.failure(count)) : nullptr) {}

void add(const Eliminate& eliminate, CommandList& list, const Pass& pass) {
  const Elimination work(eliminate, pass);
  if (work.failure) list.add(ErrorFlow{pass.writes[0], {}, {list.number_of(work.failure)}});
  if (work.n <= kLongestSideInRegisters) return eliminate_in_registers(list, work);
  eliminate_in_blocks(list, work);
}

std::function<void(Value, Value)> reporter(Dispatch& dispatch, const Elimination& work) {
  return [check = dispatch.check_range(work.failure)](Value matrix, Value has_failed) {
    check(convert(matrix, Type::kI64), has_failed);
  };
}

Value multiplier(Value x, Value pivot) { return select(x == 0, 0, scalar::divide(x, pivot)); }

Value is_not_positive(Value x) {
  return scalar::is_zero(x) || (scalar::has_sign_bit(x) && !scalar::is_nan(x));
}

Determinant::Determinant(Type type)
    : fraction_(constant(type, 1)),
      exponent_(constant(Type::kI32, 0)),
      is_negative_(constant(Type::kBool, 0)),
      is_zero_(constant(Type::kBool, 0)),
      special_(constant(type, 1)) {}

void Determinant::multiply(Value pivot) const {
  const Value is_negative = scalar::has_sign_bit(pivot) && !scalar::is_nan(pivot);
  is_negative_ = is_negative_ ^ is_negative;
  is_zero_ = is_zero_ || scalar::is_zero(pivot);
  special_ = select(scalar::is_finite(pivot) || scalar::is_nan(special_), special_,
                    scalar::absolute(pivot));
  const auto [fraction, exponent] = scalar::decompose(pivot);
  const Value product = fraction_ * fraction;
  const Value carries = product >= 2;
  fraction_ = select(carries, product * 0.5, product);
  exponent_ = exponent_ + exponent + convert(carries, Type::kI32);
}

Value Determinant::result(Eliminate::Method method, Value index) const {
  const Value fraction = fraction_;
  const Value zero = constant(fraction.type(), 0);
  const Value is_finite = scalar::is_finite(special_);
  if (method == Eliminate::Method::kDeterminant) {
    const int limit = 3 * scalar::exponent_bias(fraction) / 2;
    const Value magnitude = scalar::scale(fraction, greater(lesser(exponent_, limit), -limit));
    const Value nonzero = scalar::negate_if(is_negative_, select(is_finite, magnitude, special_));
    return select(is_zero_, zero, nonzero);
  }
  const Value sign = scalar::negate_if(is_negative_, constant(fraction.type(), 1));
  const Value logarithm =
      multiply_add(convert(exponent_, fraction.type()), std::numbers::ln2, scalar::log(fraction));
  return select(index == 0, select(is_zero_, zero, sign),
                select(is_zero_, scalar::negate(scalar::infinity(fraction)),
                       select(is_finite, logarithm, special_)));
}

}  // namespace weft::detail::gpu
