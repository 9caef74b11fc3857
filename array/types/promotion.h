#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/types/dtype.h"
#include "weft/array/types/scalar.h"
#include "weft/array/types/scalar_op.h"

// NumPy 2's promotion, under the current precision. Precision::single differs in one way: it gives
// float32 and int32 where NumPy would choose float64 and int64 without an operand of that width.
// array/prim/common_type.h applies it to arguments.
namespace weft::detail {

DType default_float();
DType default_int();

// Finds the dtype that a set of operands share, whatever their order. An opaque dtype that is no
// number is shared with no other, except that strings take the greater length.
class Promotion {
 public:
  Promotion& add(DType dtype);
  // A weak scalar counts only if it is of a higher kind than every dtype.
  Promotion& add(const Scalar& scalar);

  // Numbers that have `dtype` only by default, as those of a list do. A float counts as the default
  // float, whichever it is.
  Promotion& add_default(DType dtype);

  // The result is a float. With the first a half float stays one, and with the second it does not.
  Promotion& at_least_float() { return add(Scalar(0.0)); }
  Promotion& at_least_default_float() { return add_default(default_float()); }

  // Without a float array to follow, a float result is float64, unless that is forbidden.
  Promotion& prefer_float64();
  Promotion& forbid_float64();

  // Some numbers need more digits than float32 has. Beside a float array, fractions do without.
  Promotion& add_long_integers();
  Promotion& add_long_fractions();

  bool has_float_array() const { return widest_float_ > 0; }

  DType result() const;

  // The dtype of what `op` gives, or a DTypeError if it has none for these operands.
  DType result_for(ScalarOp op) const;

  // Whether a conversion to `dtype` may round an operand that NumPy would have kept whole.
  bool is_rounded_by(DType dtype) const;

 private:
  void widen_to(DType dtype);
  DType real_result() const;
  DType narrowest_float() const;
  DType fallback_float() const;

  std::optional<DType> opaque_;
  bool has_number_ = false;
  bool has_complex_ = false;  // Its parts count as a float.

  int64_t widest_signed_ = 0;  // In bytes.
  int64_t widest_unsigned_ = 0;
  int64_t widest_float_ = 0;
  bool has_float16_ = false;
  bool has_bfloat16_ = false;
  bool has_default_float_ = false;

  bool prefers_float64_ = false;
  bool forbids_float64_ = false;
  bool long_integers_ = false;
  bool long_fractions_ = false;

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
