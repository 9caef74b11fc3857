#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/core/dtype.h"
#include "weft/array/core/scalar.h"
#include "weft/array/core/scalar_op.h"

// NumPy 2's promotion, under the current precision. Precision::single differs in one way: it gives
// float32 and int32 where NumPy would choose float64 and int64 without an operand of that width.
namespace weft::detail {

DType default_float();
DType default_int();

// Finds the dtype that a set of operands share, whatever their order. An opaque dtype is shared
// with no other, except that strings take the greater length.
class Promotion {
 public:
  Promotion& add(DType dtype);
  // A weak scalar counts only if it is of a higher kind than every dtype.
  Promotion& add(const Scalar& scalar);

  DType result() const;

  // The dtype that `op` computes in, or a DTypeError if it has none for these operands.
  DType result_for(ScalarOp op) const;

 private:
  DType narrowest_float() const;

  std::optional<DType> opaque_;
  bool has_number_ = false;

  int64_t widest_signed_ = 0;  // In bytes.
  int64_t widest_unsigned_ = 0;
  int64_t widest_float_ = 0;
  bool has_float16_ = false;
  bool has_bfloat16_ = false;

  bool weak_float_ = false;
  bool weak_integer_ = false;
  bool weak_negative_ = false;
  bool weak_past_int32_ = false;
  bool weak_past_int64_ = false;
};

inline DType promote(DType a, DType b) { return a == b ? a : Promotion().add(a).add(b).result(); }

// Whether both are byte strings or both are text, of whatever lengths.
constexpr bool are_like_strings(DType a, DType b) {
  return a.kind() == b.kind() && (a.kind() == 'S' || a.kind() == 'U');
}

// Throws a DTypeError unless NumPy's "same_kind" rule allows the cast.
void check_same_kind(DType from, DType to);

}  // namespace weft::detail
