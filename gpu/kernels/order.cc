#include "weft/gpu/kernels/order.h"

#include <bit>
#include <limits>

#include "weft/gpu/scalar/register_type.h"

namespace weft::detail::gpu {
namespace {

uint64_t sign_bit(Type type) { return uint64_t{1} << (is_wide(type) ? 63 : 31); }

// Of a float of that width.
uint64_t bits_of(double x, Type type) {
  return is_wide(type) ? std::bit_cast<uint64_t>(x)
                       : std::bit_cast<uint32_t>(static_cast<float>(x));
}

}  // namespace

Value key_of(Value element, DType dtype, Zeros zeros) {
  using Limits = std::numeric_limits<double>;
  const Type type = key_type(dtype);
  const uint64_t sign = sign_bit(type);
  const Value bits = from_words(words_of(element), type);
  if (!detail::is_float(dtype)) return detail::is_signed(dtype) ? bits ^ sign : bits;

  const Value is_negative = zeros == Zeros::kEqual ? bits > sign : bits >= sign;
  const Value key = select(is_negative, ~bits, bits | sign);
  const Value is_number = (bits & (sign - 1)) <= bits_of(Limits::infinity(), type);
  return select(is_number, key, bits_of(Limits::quiet_NaN(), type) | sign);
}

Value element_of(Value key, DType dtype) {
  const uint64_t sign = sign_bit(key.type());
  const Value bits = detail::is_float(dtype)    ? select(key >= sign, key ^ sign, ~key)
                     : detail::is_signed(dtype) ? key ^ sign
                                                : key;
  return from_words(words_of(bits), register_type(dtype));
}

Value partition_point(Value begin, Value end, const std::function<Value(Value)>& is_before) {
  const Variable low(begin);
  const Variable high(end);
  loop([&] {
    break_unless(low < high);
    const Value middle = (low + high) >> 1;
    const Value goes_up = is_before(middle);
    low = select(goes_up, middle + 1, low);
    high = select(goes_up, high, middle);
  });
  return low;
}

}  // namespace weft::detail::gpu
