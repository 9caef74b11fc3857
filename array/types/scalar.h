#pragma once

#include <concepts>
#include <cstdint>

#include "weft/array/base/concepts.h"
#include "weft/array/types/dtype.h"

namespace weft::detail {

// A C++ number that has no dtype yet, like Python's bool, int, float and complex.
class Scalar {
 public:
  enum class Kind : uint8_t { kBool, kInteger, kFloat, kComplex };

  Scalar(bool value) : kind_(Kind::kBool), bits_(value) {}
  template <Integer T>
  Scalar(T value) : kind_(Kind::kInteger), bits_(static_cast<uint64_t>(value)) {
    if constexpr (std::signed_integral<T>) negative_ = value < 0;
  }
  template <std::floating_point T>
  Scalar(T value) : kind_(Kind::kFloat), real_(static_cast<double>(value)) {}
  template <ComplexNumber T>
  Scalar(const T& value) : Scalar(complex(value.real(), value.imag())) {}

  static Scalar complex(double re, double im) {
    Scalar number(re);
    number.kind_ = Kind::kComplex;
    number.imaginary_ = im;
    return number;
  }

  // Reads one element of `dtype`.
  static Scalar load(DType dtype, const void* element);

  // Writes one element of `dtype`. As in NumPy, a value that an integer dtype cannot hold is a
  // ValueError, and a fraction is dropped.
  void store(DType dtype, void* element) const;

  Kind kind() const { return kind_; }

  // Whether `store` would succeed.
  bool fits(DType dtype) const;

  // Whether float32 holds it without rounding.
  bool is_float32() const;

  // Any other number is its own real part.
  Scalar real() const { return kind_ == Kind::kComplex ? Scalar(real_) : *this; }
  Scalar imag() const { return imaginary_; }

  // A complex number is a DTypeError.
  template <Number T>
  T as() const {
    if (kind_ == Kind::kComplex) refuse_opaque(complex128);
    if (kind_ == Kind::kFloat) return static_cast<T>(real_);
    return negative_ ? static_cast<T>(static_cast<int64_t>(bits_)) : static_cast<T>(bits_);
  }

 private:
  Kind kind_;
  bool negative_ = false;
  union {
    uint64_t bits_;
    double real_;
  };
  double imaginary_ = 0;
};

}  // namespace weft::detail
