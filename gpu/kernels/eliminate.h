#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "weft/gpu/kernels/kernels.h"

// What the kernels for an Eliminate have in common. As on the CPU, one of two rows that change
// places is negated, so the determinant is the product of the pivots.
namespace weft::detail::gpu {

struct Elimination {
  Elimination(const Eliminate& how, const Pass& pass);

  bool has_right_side() const { return pass.arguments.size() > 1; }

  const Pass& pass;
  Eliminate::Method method;
  DType dtype;
  Shape batch;
  int64_t count;
  int64_t n;
  int64_t m;  // The columns of `b`, or 0.
  std::shared_ptr<const RangeCheck> failure;
};

// Each thread takes a whole matrix, and one column of `b`.
inline constexpr int64_t kLongestSideInRegisters = 8;
void eliminate_in_registers(CommandList& list, const Elimination& work);

// A few columns at a time, with a product for all that they change.
void eliminate_in_blocks(CommandList& list, const Elimination& work);

// The rest is for shaders.

// Returns a function that reports a matrix, by its number, if it has failed.
std::function<void(Value matrix, Value has_failed)> reporter(Dispatch& dispatch,
                                                             const Elimination& work);

// How much of the pivot's row to take from that of `x`. If the pivot is zero, then so is `x`.
Value multiplier(Value x, Value pivot);

// Whether `x` is at most zero, which NaN is not.
Value is_not_positive(Value x);

// A product of pivots, which overflows only if the determinant does.
class Determinant {
 public:
  explicit Determinant(Type type);

  void multiply(Value pivot) const;

  // Element `index` of the result of kDeterminant or kLogDeterminant.
  Value result(Eliminate::Method method, Value index) const;

 private:
  Variable fraction_;  // In [1, 2).
  Variable exponent_;
  Variable is_negative_;
  Variable is_zero_;
  Variable special_;  // Infinity or NaN if a pivot was, and else 1.
};

}  // namespace weft::detail::gpu
