#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "weft/array/array_like.h"
#include "weft/array/handle.h"
#include "weft/array/types/scalar_op.h"

namespace weft {
namespace detail {

class Selection;

// `array(...)` and `array.at(...)` for a number of indices that is known only at run time.
Array index(const Array& array, std::span<const Index> indices);
Writer at(Array& array, std::span<const Index> indices);

}  // namespace detail

// Python's `start:stop:step`.
struct Slice {
  std::optional<Int> start;
  std::optional<Int> stop;
  std::optional<Int> step;
};

// As in Python, `slice()` is `:` and `slice(3)` is `:3`.
inline Slice slice(std::optional<Int> stop = none) { return {none, stop, none}; }
inline Slice slice(std::optional<Int> start, std::optional<Int> stop,
                   std::optional<Int> step = none) {
  return {start, stop, step};
}

// Python's `...`.
struct Ellipsis {
  explicit Ellipsis() = default;
};
inline constexpr Ellipsis ellipsis = Ellipsis();

// As an index, inserts an axis of extent one.
inline constexpr std::nullopt_t newaxis = none;

// One entry of an index: an integer, a slice, `newaxis`, `ellipsis`, or integers or bools as an
// array, a container or braces.
class Index {
 public:
  template <detail::Integer N>
  Index(N integer) : kind_(Kind::kInteger), integer_(Int(integer)) {}
  Index(const Slice& slice) : kind_(Kind::kSlice), slice_(slice) {}
  Index(std::nullopt_t) : kind_(Kind::kNewAxis) {}
  Index(Ellipsis) : kind_(Kind::kEllipsis) {}
  Index(Array array) : kind_(Kind::kArray), array_(std::move(array)) {}
  Index(std::initializer_list<ArrayLike> list)
      : kind_(Kind::kArray), is_list_(true), array_(from_list(list)) {}
  template <class Values>
    requires std::same_as<Values, bool> || detail::Numbers<Values>
  Index(const Values& values) : kind_(Kind::kArray), is_list_(true), array_(from_list(values)) {}

 private:
  friend class detail::Selection;
  enum class Kind : uint8_t { kInteger, kSlice, kNewAxis, kEllipsis, kArray };

  static Array from_list(const ArrayLike& list);

  Kind kind_;
  bool is_list_ = false;  // `array_` may go to whichever device the indexed array is on.
  int64_t integer_ = 0;
  Slice slice_ = {};
  Array array_;
};

// What `at()` returns: the selected elements, waiting for one assignment. The value is broadcast to
// them and cast to their dtype. Of duplicate indices the last wins, also under `+=`, as in NumPy.
class [[nodiscard]] Writer {
 public:
  Writer(const Writer&) = delete;
  // Or `x.at(0) = x.at(1)` would compile, and write nothing.
  void operator=(const Writer&) = delete;

  void operator=(const ArrayLike& value) &&;
  void operator+=(const ArrayLike& value) &&;
  void operator-=(const ArrayLike& value) &&;
  void operator*=(const ArrayLike& value) &&;
  void operator/=(const ArrayLike& value) &&;
  void operator%=(const ArrayLike& value) &&;
  void operator&=(const ArrayLike& value) &&;
  void operator|=(const ArrayLike& value) &&;
  void operator^=(const ArrayLike& value) &&;
  void operator<<=(const ArrayLike& value) &&;
  void operator>>=(const ArrayLike& value) &&;

  // NumPy's `add.at`, `minimum.at` and `maximum.at`, in which every duplicate index counts. They
  // broadcast and cast as `+=` does.
  void add(const ArrayLike& values) &&;
  void(min)(const ArrayLike& values) &&;
  void(max)(const ArrayLike& values) &&;

 private:
  friend class Array;
  friend Writer detail::at(Array& array, std::span<const Index> indices);

  Writer(Array& target, std::span<const Index> indices) : target_(target) {
    indices_.append(indices);
  }
  Writer(Array& target, std::initializer_list<Index> indices)
      : target_(target), indices_(indices) {}

  void update(detail::ScalarOp op, const ArrayLike& value);
  void accumulate(detail::ScalarOp op, const ArrayLike& values);

  Array& target_;
  detail::SmallVector<Index, 2> indices_;
};

template <std::convertible_to<Index>... Indices>
Writer Array::at(const Indices&... indices) & {
  return Writer(*this, {indices...});
}

template <std::same_as<std::vector<Array>> Tuple>
Writer Array::at(const Tuple& indices) & {
  return detail::at(*this, std::vector<Index>(indices.begin(), indices.end()));
}

}  // namespace weft
