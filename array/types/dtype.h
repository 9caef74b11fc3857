#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "weft/array/base/concepts.h"

namespace weft {

class DType;

namespace detail {

// The real dtypes, which are all that a back end ever sees.
enum class TypeId : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64,
};

struct TypeInfo {
  std::string_view name;
  char kind;
  uint8_t itemsize;
};

// Indexed by TypeId.
inline constexpr TypeInfo kTypes[] = {
    {"bool", 'b', 1},    {"int8", 'i', 1},    {"int16", 'i', 2},    {"int32", 'i', 4},
    {"int64", 'i', 8},   {"uint8", 'u', 1},   {"uint16", 'u', 2},   {"uint32", 'u', 4},
    {"uint64", 'u', 8},  {"float16", 'f', 2}, {"bfloat16", 'f', 2}, {"float32", 'f', 4},
    {"float64", 'f', 8},
};

inline constexpr uint32_t kTypeCount = sizeof(kTypes) / sizeof(kTypes[0]);

class TypeTable;

DType parse_type(std::string_view name);

// The complex dtype that holds values of a float dtype, or of itself.
constexpr DType complex_dtype(DType part);

// For a dtype that does not compute, this is none of the enumerators.
constexpr TypeId type_id(DType dtype);

}  // namespace detail

// The type of an array's elements: a constant below, or its name, as in `a.astype("float32")`.
// String, date and record dtypes have no constants, and do not compute.
class DType {
 public:
  constexpr explicit DType(detail::TypeId id)
      : DType(static_cast<uint32_t>(id), detail::kTypes[static_cast<int>(id)].kind,
              detail::kTypes[static_cast<int>(id)].itemsize) {}

  // Takes a name ("int32", "complex64", "datetime64[s]") or NumPy's code for it ("i4", "U5").
  // Anything else is a DTypeError.
  template <std::convertible_to<std::string_view> Name>
  DType(const Name& name) : DType(detail::parse_type(name)) {}

  // Of a record dtype, the list of its fields.
  constexpr std::string_view name() const {
    return index_ < detail::kTypeCount ? detail::kTypes[index_].name : look_up_name();
  }
  // As in NumPy: 'b' for bool, 'i' for signed and 'u' for unsigned integers, 'f' for floats, 'c'
  // for complex, 'S' and 'U' for strings, 'M' for dates, 'm' for durations, and 'V' for the rest.
  constexpr char kind() const { return static_cast<char>(kind_); }
  constexpr int64_t itemsize() const { return itemsize_; }

  friend constexpr bool operator==(DType a, DType b) { return a.index_ == b.index_; }
  friend std::ostream& operator<<(std::ostream& stream, DType dtype);

 private:
  friend class detail::TypeTable;
  friend constexpr detail::TypeId detail::type_id(DType dtype);
  friend constexpr DType detail::complex_dtype(DType part);

  constexpr DType(uint32_t index, char kind, int32_t itemsize)
      : index_(index), kind_(kind), itemsize_(itemsize) {}

  std::string_view look_up_name() const;

  uint32_t index_ : 24;  // In the TypeTable, which starts with kTypes and the two complex ones.
  uint32_t kind_ : 8;
  int32_t itemsize_;
};

inline constexpr DType bool_{detail::TypeId::kBool};
inline constexpr DType int8{detail::TypeId::kInt8};
inline constexpr DType int16{detail::TypeId::kInt16};
inline constexpr DType int32{detail::TypeId::kInt32};
inline constexpr DType int64{detail::TypeId::kInt64};
inline constexpr DType uint8{detail::TypeId::kUint8};
inline constexpr DType uint16{detail::TypeId::kUint16};
inline constexpr DType uint32{detail::TypeId::kUint32};
inline constexpr DType uint64{detail::TypeId::kUint64};
inline constexpr DType float16{detail::TypeId::kFloat16};
inline constexpr DType bfloat16{detail::TypeId::kBfloat16};
inline constexpr DType float32{detail::TypeId::kFloat32};
inline constexpr DType float64{detail::TypeId::kFloat64};

constexpr DType detail::complex_dtype(DType part) {
  if (part.kind() == 'c') return part;
  return part == float64 ? DType(kTypeCount + 1, 'c', 16) : DType(kTypeCount, 'c', 8);
}

inline constexpr DType complex64 = detail::complex_dtype(float32);
inline constexpr DType complex128 = detail::complex_dtype(float64);

namespace detail {

constexpr TypeId type_id(DType dtype) {
  return static_cast<TypeId>(dtype.index_ < kTypeCount ? uint32_t{dtype.index_} : kTypeCount);
}

constexpr bool is_float(DType dtype) { return dtype.kind() == 'f'; }
constexpr bool is_complex(DType dtype) { return dtype.kind() == 'c'; }
constexpr bool is_inexact(DType dtype) { return is_float(dtype) || is_complex(dtype); }
constexpr bool is_half(DType dtype) { return dtype == float16 || dtype == bfloat16; }
constexpr bool is_signed(DType dtype) { return dtype.kind() == 'i'; }
constexpr bool is_unsigned(DType dtype) { return dtype.kind() == 'u'; }
constexpr bool is_integer(DType dtype) { return is_signed(dtype) || is_unsigned(dtype); }

// That of each part of a complex dtype. Any other is its own.
constexpr DType real_dtype(DType dtype) {
  return dtype == complex64 ? float32 : dtype == complex128 ? float64 : dtype;
}

// Whether the dtype is complex, string, date or record, which no back end knows.
constexpr bool is_opaque(DType dtype) { return type_id(dtype) > TypeId::kFloat64; }

// Throws the DTypeError that says how to get numbers out of an opaque dtype.
[[noreturn]] void refuse_opaque(DType dtype);

// The integer dtype of `itemsize` bytes: 1, 2, 4 or 8.
constexpr DType integer_dtype(bool is_signed, int64_t itemsize) {
  const int narrowest = static_cast<int>(is_signed ? TypeId::kInt8 : TypeId::kUint8);
  return DType(static_cast<TypeId>(narrowest + std::countr_zero(static_cast<uint64_t>(itemsize))));
}

// The widest unsigned integer that divides an element of this size. Elements are aligned for it.
constexpr DType word_dtype(int64_t itemsize) {
  return integer_dtype(false, int64_t{1} << std::countr_zero(static_cast<uint64_t>(itemsize | 8)));
}

template <Storable T>
constexpr DType dtype_of() {
  if constexpr (std::same_as<T, bool>) return bool_;
  if constexpr (ComplexNumber<T>) return sizeof(T) == 8 ? complex64 : complex128;
  if constexpr (std::floating_point<T>) return sizeof(T) == 4 ? float32 : float64;
  return integer_dtype(std::is_signed_v<T>, sizeof(T));
}

// The name, cut short if it is too long for a message.
std::string to_string(DType dtype);

}  // namespace detail
}  // namespace weft
