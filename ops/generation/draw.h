#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "weft/array/array.h"

// How the samplers read their arguments.
namespace weft::detail {

// `requested`, or else the float dtype that the parameters share.
DType float_dtype(std::initializer_list<const ArrayLike*> parameters,
                  std::optional<DType> requested);

// Half floats are drawn in float32, and rounded once.
inline DType working_dtype(DType dtype) { return is_half(dtype) ? float32 : dtype; }

void check_broadcasts(const Shape& parameters, const Shape& shape);

// A parameter that has no default.
const ArrayLike& required(const OptionalArray& parameter, const char* name);

// The shape and dtype of the floats that one call draws.
class Draw {
 public:
  Draw(const Ints& size, DType dtype);
  Draw(const Ints& size, std::initializer_list<const ArrayLike*> parameters,
       std::optional<DType> requested)
      : Draw(size, float_dtype(parameters, requested)) {}

  const Shape& shape() const { return shape_; }
  DType working() const { return working_dtype(dtype_); }

  // A parameter in the working dtype, which must broadcast to the shape. One that breaks its rule
  // is a ValueError with the literal `text`. As in NumPy, NaN breaks only that of a probability.
  Array real(const ArrayLike& parameter) const;
  Array not_negative(const ArrayLike& parameter, const char* text) const;
  Array positive(const ArrayLike& parameter, const char* text) const;
  Array probability(const ArrayLike& parameter, const char* text) const;

  // The same for a vector of each element, which lies along the last axis.
  Array vectors(const ArrayLike& parameter, const char* name) const;

  // The shape with one more axis.
  Shape shape_with(int64_t extent) const;

  Array round(const Array& x) const;

 private:
  Shape shape_;
  DType dtype_;
};

// How far from one a sum of probabilities may be: as in NumPy, the root of the dtype's epsilon.
double sum_tolerance(DType dtype);

}  // namespace weft::detail
