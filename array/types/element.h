#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "weft/array/types/dtype.h"

// The C++ type behind each dtype, and the conversions between them. They have no branch that a
// compiler cannot turn into a select, so loops over them vectorise.
namespace weft::detail {

struct Float16 {
  uint16_t bits;

  // Rounds to nearest, ties to even.
  static Float16 from(float value) {
    const uint32_t raw = std::bit_cast<uint32_t>(value);
    const uint32_t magnitude = raw & 0x7fffffff;
    // Adding 0.5 leaves a value below 2^-14 in the low bits, rounded to a multiple of 2^-24.
    const uint32_t subnormal =
        std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5f) - 0x3f000000;
    const uint32_t normal = (magnitude - 0x38000000 + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    const uint32_t special = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    const uint32_t finite = magnitude < 0x38800000 ? subnormal : normal;
    return {
        static_cast<uint16_t>((raw >> 16 & 0x8000) | (magnitude < 0x47800000 ? finite : special))};
  }

  float widen() const {
    const uint32_t magnitude = bits & 0x7fffu;
    const uint32_t subnormal =
        std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude + 0x3f000000) - 0.5f);
    const uint32_t normal = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000 : 0x70000000);
    return std::bit_cast<float>((bits & 0x8000u) << 16 | (magnitude < 0x400 ? subnormal : normal));
  }
};

struct Bfloat16 {
  uint16_t bits;

  // Rounds to nearest, ties to even.
  static Bfloat16 from(float value) {
    const uint32_t raw = std::bit_cast<uint32_t>(value);
    const uint32_t rounded = (raw + 0x7fff + ((raw >> 16) & 1)) >> 16;
    return {static_cast<uint16_t>(std::isnan(value) ? raw >> 16 | 0x40 : rounded)};
  }

  float widen() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

template <class T>
concept Half = std::same_as<T, Float16> || std::same_as<T, Bfloat16>;

// Narrows by truncating and setting the last bit if anything was lost. Rounding the result again,
// to fewer bits, gives what rounding `value` directly would.
inline float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const uint32_t truncated =
      std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value));
  return std::bit_cast<float>(truncated | static_cast<uint32_t>(nearest != value));
}

// Truncates. NaN and values out of range give the lowest `Int`, as they do in NumPy on x86.
template <std::signed_integral Int, std::floating_point Float>
Int truncate(Float value) {
  constexpr auto kLowest = static_cast<Float>(std::numeric_limits<Int>::min());
  return static_cast<Int>(std::abs(value) < -kLowest ? value : kLowest);
}

// `astype` for one element. Unlike static_cast, it is defined for every value.
template <class To, class From>
To convert(From value) {
  if constexpr (Half<From>) {
    return convert<To>(value.widen());
  } else if constexpr (Half<To>) {
    if constexpr (sizeof(From) <= 2 || std::same_as<From, float>) {
      return To::from(static_cast<float>(value));
    } else {
      return To::from(round_to_odd(static_cast<double>(value)));
    }
  } else if constexpr (!Integer<To> || std::integral<From>) {
    return static_cast<To>(value);
  } else if constexpr (std::same_as<To, uint64_t>) {
    const bool high = value >= From{0x1p63};
    const auto low_bits = static_cast<To>(truncate<int64_t>(high ? value - From{0x1p63} : value));
    return low_bits ^ (To{high} << 63);
  } else if constexpr (std::numeric_limits<To>::digits > 31) {
    return static_cast<To>(truncate<int64_t>(value));
  } else {
    return static_cast<To>(truncate<int32_t>(value));
  }
}

// Returns `function.operator()<T>()` for the element type `T` of `dtype`. An opaque dtype has none,
// and is a DTypeError.
template <class Function>
decltype(auto) with_element_type(DType dtype, Function&& function) {
  switch (type_id(dtype)) {
    case TypeId::kBool:
      return function.template operator()<bool>();
    case TypeId::kInt8:
      return function.template operator()<int8_t>();
    case TypeId::kInt16:
      return function.template operator()<int16_t>();
    case TypeId::kInt32:
      return function.template operator()<int32_t>();
    case TypeId::kInt64:
      return function.template operator()<int64_t>();
    case TypeId::kUint8:
      return function.template operator()<uint8_t>();
    case TypeId::kUint16:
      return function.template operator()<uint16_t>();
    case TypeId::kUint32:
      return function.template operator()<uint32_t>();
    case TypeId::kUint64:
      return function.template operator()<uint64_t>();
    case TypeId::kFloat16:
      return function.template operator()<Float16>();
    case TypeId::kBfloat16:
      return function.template operator()<Bfloat16>();
    case TypeId::kFloat32:
      return function.template operator()<float>();
    case TypeId::kFloat64:
      return function.template operator()<double>();
  }
  refuse_opaque(dtype);
}

// The same for code that only moves elements: `T` is the unsigned integer of `itemsize` bytes.
template <class Function>
decltype(auto) with_word_type(int64_t itemsize, Function&& function) {
  switch (itemsize) {
    case 1:
      return function.template operator()<uint8_t>();
    case 2:
      return function.template operator()<uint16_t>();
    case 4:
      return function.template operator()<uint32_t>();
    default:
      return function.template operator()<uint64_t>();
  }
}

}  // namespace weft::detail
