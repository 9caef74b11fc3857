#pragma once

#include <cstdint>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"

// What the sources of this package share.
namespace weft::detail {

// `given`, computed, with the dtypes and devices of `like`, whose names and shapes it must have.
nn::Parameters conform(const Named& given, const nn::Parameters& like);

// An argument as floats of at least 32 bits, and the way back to its own width.
class Widened {
 public:
  explicit Widened(const ArrayLike& argument);

  const Array& operator*() const { return wide_; }
  const Array* operator->() const { return &wide_; }
  Array narrow(const Array& result) const;

 private:
  Array wide_;
  DType dtype_;
};

inline OptionalArray if_present(const Array* parameter) {
  return parameter != nullptr ? OptionalArray(*parameter) : OptionalArray(none);
}

// `target` in the dtype of `input`, whose shape it must have.
Array target_for(const Array& input, const ArrayLike& target);

// `matmul(x, weight.T()) + bias`, along the last axis of `x`.
Array dense(const Array& x, const Array& weight, const OptionalArray& bias);

// What to take from `x` so that no exponential overflows. It cancels out of every result, so it has
// no gradient.
Array peak_of(const Array& x, const Dims& axes);

// The number of axes before `trailing`, with which the shape of `x` must end.
int leading_axes(const Array& x, const Shape& trailing);

// The axes from `first` on.
Dims axes_from(int first, const Array& x);

// `value`, or a ValueError that gives `name`.
int64_t at_least(int64_t lowest, const char* name, int64_t value);
// The same, for the range [low, high).
double in_range(double low, double high, const char* name, double value);
// And for [0, 1].
double check_probability(double value, const char* name = "p");

// Integers as int64. Computing them throws an IndexError unless all are in [0, count).
Array checked_indices(const Array& indices, int64_t count);

// PyTorch's first weights and biases for a unit with this many inputs.
Array initial_weights(const Shape& shape, int64_t fan_in);

}  // namespace weft::detail
