#include "weft/array/types/scalar.h"

#include <bit>
#include <cmath>
#include <limits>

#include "weft/array/types/element.h"
#include "weft/array/types/message.h"

namespace weft::detail {

Scalar Scalar::load(DType dtype, const void* element) {
  if (is_complex(dtype)) {
    const DType part = real_dtype(dtype);
    return complex(
        load(part, element).as<double>(),
        load(part, static_cast<const std::byte*>(element) + part.itemsize()).as<double>());
  }
  return with_element_type(dtype, [&]<class T>() {
    const T value = *static_cast<const T*>(element);
    if constexpr (Half<T>) {
      return Scalar(value.widen());
    } else {
      return Scalar(value);
    }
  });
}

bool Scalar::fits(DType dtype) const {
  if (!is_integer(dtype)) return true;
  const int digits = static_cast<int>(8 * dtype.itemsize()) - (is_signed(dtype) ? 1 : 0);
  if (kind_ == Kind::kFloat) {
    const double limit = std::ldexp(1.0, digits);
    return real_ < limit && std::trunc(real_) >= (is_signed(dtype) ? -limit : 0);
  }
  if (negative_) return is_signed(dtype) && ~bits_ >> digits == 0;
  return digits == 64 || bits_ >> digits == 0;
}

bool Scalar::is_float32() const {
  if (kind_ == Kind::kComplex) return real().is_float32() && imag().is_float32();
  if (kind_ == Kind::kFloat) return std::isnan(real_) || static_cast<float>(real_) == real_;
  const uint64_t magnitude = negative_ ? -bits_ : bits_;
  const int unused = std::countl_zero(magnitude) + std::countr_zero(magnitude);
  return 64 - unused <= std::numeric_limits<float>::digits;
}

void Scalar::store(DType dtype, void* element) const {
  if (is_complex(dtype)) {
    const DType part = real_dtype(dtype);
    real().store(part, element);
    return imag().store(part, static_cast<std::byte*>(element) + part.itemsize());
  }
  if (kind_ == Kind::kComplex) {
    if (dtype != bool_) throw DTypeError(message("a complex number cannot become {}", dtype));
    return Scalar(real_ != 0 || imaginary_ != 0).store(dtype, element);
  }
  const auto store_as = [&](auto value) {
    if (!fits(dtype)) throw ValueError(message("{} is out of bounds for {}", value, dtype));
    with_element_type(dtype, [&]<class T>() { *static_cast<T*>(element) = convert<T>(value); });
  };
  if (kind_ == Kind::kFloat) {
    store_as(real_);
  } else if (negative_) {
    store_as(as<int64_t>());
  } else {
    store_as(bits_);
  }
}

}  // namespace weft::detail
