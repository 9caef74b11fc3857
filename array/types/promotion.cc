#include "weft/array/types/promotion.h"

#include <algorithm>
#include <string_view>

#include "weft/array/base/settings.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

bool is_defined_for_complex(ScalarOp op) {
  using enum ScalarOp;
  constexpr ScalarOp kOnlyReal[] = {kCbrt, kErf,     kFloorDivide, kRemainder,
                                    kFmod, kArctan2, kHypot,       kCopysign};
  const TypeRule rule = info(op).rule;
  return rule != TypeRule::kRounding && rule != TypeRule::kBits && rule != TypeRule::kShift &&
         rule != TypeRule::kInteger && std::ranges::count(kOnlyReal, op) == 0;
}

}  // namespace

DType default_float() { return current_precision() == Precision::numpy ? float64 : float32; }
DType default_int() { return current_precision() == Precision::numpy ? int64 : int32; }

Promotion& Promotion::add(DType dtype) {
  has_complex_ |= is_complex(dtype);
  dtype = real_dtype(dtype);
  if (is_opaque(dtype)) [[unlikely]] {
    if (opaque_ && dtype != *opaque_ && !are_like_strings(dtype, *opaque_)) {
      throw DTypeError(message("{} and {} have no common dtype", *opaque_, dtype));
    }
    if (!opaque_ || dtype.itemsize() > opaque_->itemsize()) opaque_ = dtype;
    return *this;
  }
  widen_to(dtype);
  long_integers_ |= is_integer(dtype) && dtype.itemsize() >= 4;
  return *this;
}

Promotion& Promotion::add_default(DType dtype) {
  has_complex_ |= is_complex(dtype);
  has_default_float_ |= is_inexact(dtype);
  widen_to(is_inexact(dtype) ? bool_ : dtype);
  return *this;
}

void Promotion::widen_to(DType dtype) {
  has_number_ = true;
  if (dtype == bool_) return;
  int64_t& widest = is_float(dtype)    ? widest_float_
                    : is_signed(dtype) ? widest_signed_
                                       : widest_unsigned_;
  widest = std::max(widest, dtype.itemsize());
  has_float16_ |= dtype == float16;
  has_bfloat16_ |= dtype == bfloat16;
}

Promotion& Promotion::add(const Scalar& scalar) {
  has_number_ = true;
  has_complex_ |= scalar.kind() == Scalar::Kind::kComplex;
  weak_float_ |= scalar.kind() >= Scalar::Kind::kFloat;
  long_fractions_ |= !scalar.is_float32();
  if (scalar.kind() == Scalar::Kind::kInteger) {
    weak_integer_ = true;
    weak_negative_ |= !scalar.fits(uint64);
    weak_past_int32_ |= !scalar.fits(int32);
    weak_past_int64_ |= !scalar.fits(int64);
  }
  return *this;
}

Promotion& Promotion::prefer_float64() {
  prefers_float64_ = true;
  return *this;
}

Promotion& Promotion::forbid_float64() {
  forbids_float64_ = true;
  return *this;
}

Promotion& Promotion::add_long_integers() {
  long_integers_ = true;
  return *this;
}

Promotion& Promotion::add_long_fractions() {
  long_fractions_ = true;
  return *this;
}

bool Promotion::is_rounded_by(DType dtype) const {
  return dtype == float32 && (long_integers_ || (long_fractions_ && widest_float_ == 0));
}

// For where NumPy gives float64 though no operand has it.
DType Promotion::fallback_float() const {
  const bool widens = prefers_float64_ && !forbids_float64_ && widest_float_ == 0;
  return widens ? float64 : default_float();
}

// A float holds integers of half its width.
DType Promotion::narrowest_float() const {
  const int64_t for_integers = 2 * std::max(widest_signed_, widest_unsigned_);
  if (widest_float_ == 8) return float64;
  if (for_integers >= 8 || has_default_float_) return fallback_float();
  if (std::max(widest_float_, for_integers) == 4 || (has_float16_ && has_bfloat16_)) return float32;
  return has_bfloat16_ ? bfloat16 : float16;
}

DType Promotion::result() const {
  return has_complex_ ? complex_dtype(real_result()) : real_result();
}

DType Promotion::real_result() const {
  if (opaque_) [[unlikely]] {
    if (has_number_) refuse_opaque(*opaque_);
    return *opaque_;
  }
  if (widest_float_ > 0) return narrowest_float();
  if (weak_float_ || has_default_float_) return fallback_float();
  if (widest_signed_ > 0) {
    const int64_t width = std::max(widest_signed_, 2 * widest_unsigned_);
    return width > 8 ? fallback_float() : integer_dtype(true, width);
  }
  if (widest_unsigned_ > 0) return integer_dtype(false, widest_unsigned_);
  if (weak_past_int64_) return weak_negative_ ? default_float() : uint64;
  if (weak_past_int32_) return int64;
  return weak_integer_ ? default_int() : bool_;
}

DType Promotion::result_for(ScalarOp op) const {
  if (opaque_ && op != ScalarOp::kSelect) refuse_opaque(*opaque_);
  const DType common = result();
  const DType bool_as_int8 = common == bool_ ? int8 : common;
  const auto allowed_if = [&](bool allowed, DType dtype) {
    if (!allowed) throw DTypeError(message("not supported for {} operands", common));
    return dtype;
  };
  if (has_complex_) return allowed_if(is_defined_for_complex(op), common);
  switch (info(op).rule) {
    case TypeRule::kAny:
    case TypeRule::kRounding:
    case TypeRule::kComparison:
    case TypeRule::kExplicit:
      return common;
    case TypeRule::kNoBool:
      return allowed_if(common != bool_, common);
    case TypeRule::kBoolAsInt8:
      return bool_as_int8;
    case TypeRule::kFloat: {
      if (is_float(common)) return common;
      const bool scalars_decide = weak_integer_ && widest_signed_ + widest_unsigned_ == 0;
      return scalars_decide ? default_float() : narrowest_float();
    }
    case TypeRule::kQuotient:
      return is_float(common) ? common : fallback_float();
    case TypeRule::kBits:
      return allowed_if(!is_float(common), common);
    case TypeRule::kShift:
      return allowed_if(!is_float(common), bool_as_int8);
    case TypeRule::kInteger:
      return allowed_if(is_integer(common), common);
  }
  __builtin_unreachable();
}

void check_same_kind(DType from, DType to) {
  for (const DType dtype : {from, to}) {
    if (is_opaque(real_dtype(dtype))) refuse_opaque(dtype);
  }
  constexpr std::string_view kKinds = "buifc";
  if (kKinds.find(from.kind()) > kKinds.find(to.kind())) {
    throw DTypeError(message("cannot cast from {} to {} by the rule 'same_kind'", from, to));
  }
}

}  // namespace weft::detail
