#pragma once

#include <vector>

#include "weft/array/array_like.h"
#include "weft/array/types/promotion.h"

namespace weft::detail::prim {

// Float32 holds every integer up to this.
inline constexpr int64_t kLargestInFloat32 = int64_t{1} << 24;

// Past 2^53 every double is whole, whatever it was meant to be. NaN may mark a gap among integers.
bool may_be_an_integer(const Scalar& number);

// Whether float32 would round even the whole part, as it does that of a timestamp.
bool has_long_whole_part(const Scalar& number);

// The shape of `x.array()`.
Shape shape_of(const ArrayLike& x);

// Nested braces, flattened to the numbers and arrays in them. It refers to the list.
class Literal {
 public:
  // A ShapeError if the rows differ in shape.
  explicit Literal(const ArrayLike& list);

  const Shape& shape() const { return shape_; }
  bool holds_arrays() const { return !arrays_.empty(); }
  const std::vector<const ArrayLike*>& leaves() const { return leaves_; }

  // Adds it as an operand.
  void join(Promotion& promotion) const;

  Array build(DType dtype) const;

 private:
  void collect(const ArrayLike& item, int depth);
  void add_number(const ArrayLike& item);

  Shape shape_;
  std::vector<const ArrayLike*> leaves_;
  std::vector<const ArrayLike*> arrays_;  // Those of the leaves that are not numbers.

  // Of the numbers. Whole ones that float32 would round, such as dates, ask for float64.
  Promotion numbers_;
  bool has_floats_ = false;
  bool all_whole_ = true;
  bool fits_float32_ = true;
};

}  // namespace weft::detail::prim
