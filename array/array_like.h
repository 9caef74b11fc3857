#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <vector>

#include "weft/array/base/concepts.h"
#include "weft/array/handle.h"
#include "weft/array/host.h"
#include "weft/array/operators.h"
#include "weft/array/types/scalar.h"

namespace weft {
namespace detail {

// A container of containers, to any depth, of numbers.
template <class Range>
inline constexpr bool kIsNested = false;
template <class Range>
  requires(!std::same_as<Element<Range>, Range>)
inline constexpr bool kIsNested<Range> = Numbers<Element<Range>> || kIsNested<Element<Range>>;

// Whether `x.if_array()` is the copy of a container, which `x.array()` moves to the call's device.
inline bool is_container(const ArrayLike& x);

// Whether `x` is a number whose C++ type is an integer of 64 bits.
inline bool is_long(const ArrayLike& x);

}  // namespace detail

// Whatever can stand for an array argument: an Array; a number, which is weak, so that `x * 0.5`
// keeps the dtype of a float `x`; nested braces; or a container, which has its elements' dtype.
class ArrayLike : public detail::Operators {
 public:
  ArrayLike(const Array& array) : array_(array) {}
  ArrayLike(Array&& array) : array_(std::move(array)) { detail::note_rvalue(array_); }
  template <detail::Number N>
  ArrayLike(N number)
      : kind_(Kind::kScalar), is_long_(detail::Integer<N> && sizeof(N) == 8), scalar_(number) {}
  ArrayLike(const detail::ComplexNumber auto& number) : kind_(Kind::kScalar), scalar_(number) {}
  ArrayLike(std::same_as<detail::Scalar> auto scalar) : kind_(Kind::kScalar), scalar_(scalar) {}
  // Copies the list, which dies before a named options struct does.
  ArrayLike(std::initializer_list<ArrayLike> rows) : kind_(Kind::kList), rows_(rows) {}
  explicit ArrayLike(std::vector<ArrayLike> rows) : kind_(Kind::kList), rows_(std::move(rows)) {}
  template <class Range>
    requires detail::kIsNested<Range>
  ArrayLike(const Range& rows) : kind_(Kind::kList), rows_(rows.begin(), rows.end()) {}
  template <detail::Numbers Range>
  ArrayLike(const Range& values) : is_container_(true) {
    using Value = detail::Element<Range>;
    auto [array, bytes] = detail::allocate_host({std::distance(values.begin(), values.end())},
                                                detail::dtype_of<Value>());
    auto* next = reinterpret_cast<Value*>(bytes.data());
    for (const Value value : values) *next++ = value;
    array_ = detail::on_current_device(array);
  }

  // Numbers and braces take the default dtypes of the current precision. Braces take 64 bits for an
  // `int64_t`, and for whole numbers that 32 cannot hold.
  Array array() const;
  // Numbers go straight to `dtype`, and one that it cannot hold is a ValueError. Arrays are cast.
  Array array(DType dtype) const;
  Array array(std::optional<DType> dtype) const { return dtype ? array(*dtype) : array(); }

  // What was given, or null if it was something else.
  const Array* if_array() const { return kind_ == Kind::kArray ? &array_ : nullptr; }
  const detail::Scalar* if_scalar() const { return kind_ == Kind::kScalar ? &scalar_ : nullptr; }
  const std::vector<ArrayLike>* if_list() const { return kind_ == Kind::kList ? &rows_ : nullptr; }

 private:
  friend bool detail::is_container(const ArrayLike& x);
  friend bool detail::is_long(const ArrayLike& x);
  enum class Kind : uint8_t { kArray, kScalar, kList };

  Kind kind_ = Kind::kArray;
  bool is_container_ = false;
  bool is_long_ = false;
  Array array_;
  detail::Scalar scalar_ = false;
  std::vector<ArrayLike> rows_;
};

namespace detail {

inline bool is_container(const ArrayLike& x) { return x.is_container_; }
inline bool is_long(const ArrayLike& x) { return x.is_long_; }

}  // namespace detail

// An array argument that may be `none`. A std::optional would refuse `{.weights = {1, 2}}`.
class OptionalArray : public ArrayLike {
 public:
  using ArrayLike::ArrayLike;
  OptionalArray(const ArrayLike& value) : ArrayLike(value) {}
  OptionalArray(std::nullopt_t) : ArrayLike(Array()), has_value_(false) {}

  bool has_value() const { return has_value_; }

 private:
  bool has_value_ = true;
};

// A list of array arguments: `{a, b}`, or a container of them.
class Arrays {
 public:
  Arrays(std::initializer_list<ArrayLike> items) : items_(items) {}
  template <class Range>
    requires std::convertible_to<detail::Element<Range>, ArrayLike>
  Arrays(const Range& items) : items_(items.begin(), items.end()) {}

  const std::vector<ArrayLike>& items() const { return items_; }
  // `array()` of each item.
  std::vector<Array> arrays() const;

 private:
  std::vector<ArrayLike> items_;
};

}  // namespace weft
