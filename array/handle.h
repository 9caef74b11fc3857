#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/device.h"
#include "weft/array/ir/node_ref.h"
#include "weft/array/ir/shared_span.h"
#include "weft/array/operators.h"
#include "weft/array/parameters.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/shape.h"
#include "weft/array/watch.h"

namespace weft {

class Index;
class Writer;

namespace detail {

// The node behind an array.
Node* node_of(const Array& array);

// The array's own reference to that node, for a write to replace.
NodeRef& handle_of(Array& array);

// `array` computed and in C order: itself if it can be, else a copy.
Array contiguous(const Array& array);

Array index_with_each(const Array& array, const std::vector<Array>& indices);

// While it lives, the elements of a computed array may change between calls, so no work on them is
// left pending.
class EditScope {
 public:
  explicit EditScope(const Array& array);
  EditScope(const EditScope&) = delete;
  EditScope& operator=(const EditScope&) = delete;
  ~EditScope();

 private:
  NodeRef node_;
};

// Tells pending work that a variable which held `old` now holds `node`. Either may be null.
void note_assignment(const Node* old, Node* node);

// Tells it that `array` is a temporary, and so will not be read again.
void note_rvalue(const Array& array);

}  // namespace detail

// An n-dimensional array with a run-time dtype.
//
// Arrays are values: a copy or a slice shares memory, but a write to one never shows in another.
// Any number of threads may read one array.
class Array : public detail::Operators {
 public:
  class Iterator;

  // An empty float32 vector, which is also what an array that was moved from holds.
  Array() = default;
  explicit Array(detail::NodeRef node) : node_(std::move(node)) {}
  Array(const Array&) = default;
  Array(Array&&) noexcept = default;

  const Shape& shape() const&;
  Shape shape() const&& { return shape(); }
  int64_t shape(Int axis) const;
  int ndim() const { return shape().size(); }
  int64_t size() const;
  DType dtype() const;
  Device device() const;

  // The array with its axes reversed.
  Array T() const;
  // One extent may be -1, and is then inferred.
  Array reshape(const Ints& shape) const;
  Array astype(DType dtype) const;
  // The same bytes as another dtype. If the item size differs, so does the last extent.
  Array view(DType dtype) const;
  // One field of each record. The field's own axes, if it has any, come last.
  Array field(std::string_view name) const;
  // The array on `device`: itself if it is there, and else a copy.
  Array to(Device device) const;

  // NumPy's indexing: `x(1, slice(0, none, 2), newaxis, ellipsis)`, `x(mask)`, `x({0, 2}, cols)`.
  template <std::convertible_to<Index>... Indices>
  Array operator()(const Indices&... indices) const {
    return read({indices...});
  }
  // A pack cannot deduce a braced list, hence these.
  Array operator()(const Index& i) const;
  Array operator()(const Index& i, const Index& j) const;
  Array operator()(const Index& i, const Index& j, const Index& k) const;
  Array operator()(const Index& i, const Index& j, const Index& k, const Index& l) const;

  // An index for each axis, as `nonzero` and `ix_` return them.
  template <std::same_as<std::vector<Array>> Tuple>
  Array operator()(const Tuple& indices) const {
    return detail::index_with_each(*this, indices);
  }

  // `for (const Array& row : x)` gives `x(0)`, `x(1)` and so on. A 0-d array is a DTypeError.
  Iterator begin() const;
  Iterator end() const;

  // Selects the same elements for writing: `x.at(mask) = 0`, `x.at(slice(1, 3), 0) += y`.
  template <std::convertible_to<Index>... Indices>
  Writer at(const Indices&... indices) &;
  template <std::same_as<std::vector<Array>> Tuple>
  Writer at(const Tuple& indices) &;
  Writer at(const Index& i) &;
  Writer at(const Index& i, const Index& j) &;
  Writer at(const Index& i, const Index& j, const Index& k) &;
  Writer at(const Index& i, const Index& j, const Index& k, const Index& l) &;

  // Every mutator needs an lvalue, so that `x(0) = 1` and `x(0) += 1`, which would change only a
  // temporary, do not compile. The compound forms keep the shape and dtype, as NumPy's do.
  Array& operator=(Array other) & noexcept {
    watch_.before_write();
    detail::note_assignment(node_.get(), other.node_.get());
    node_ = std::move(other.node_);
    return *this;
  }
  Array& operator+=(const ArrayLike& other) &;
  Array& operator-=(const ArrayLike& other) &;
  Array& operator*=(const ArrayLike& other) &;
  Array& operator/=(const ArrayLike& other) &;
  Array& operator%=(const ArrayLike& other) &;
  Array& operator&=(const ArrayLike& other) &;
  Array& operator|=(const ArrayLike& other) &;
  Array& operator^=(const ArrayLike& other) &;
  Array& operator<<=(const ArrayLike& other) &;
  Array& operator>>=(const ArrayLike& other) &;

  // Needs exactly one element.
  explicit operator bool() const { return item<bool>(); }

  // One element, converted to `Value`: the only one, the one at a position in C order, or the one
  // at an index for each axis.
  template <detail::Storable Value, std::convertible_to<Int>... Indices>
  Value item(Indices... indices) const {
    Value value;
    read_item({Int(indices)...}, detail::dtype_of<Value>(), &value);
    return value;
  }

  // The elements in C order, converted to `Value`.
  template <detail::Storable Value>
  std::vector<Value> to_vector() const {
    const Array converted = detail::contiguous(to(Device::cpu()).astype(detail::dtype_of<Value>()));
    const auto values = converted.span<Value>();
    return {values.begin(), values.end()};
  }

  // The elements in C order on the host, as a `std::span<const Value>` that shares them as a copy
  // of the array would. Hold it with `auto`: a plain `std::span` made from it is valid only while
  // this array lives unchanged. `Value` must match the dtype.
  template <detail::Storable Value>
  auto span() const {
    auto [data, owner] = readable_data(detail::dtype_of<Value>());
    const std::span elements(static_cast<const Value*>(data), static_cast<size_t>(size()));
    return detail::SharedSpan<Value>(elements, std::move(owner));
  }

  // Calls `function` with a `std::span<Value>` of the elements in C order, for it to change.
  // `Value` must match the dtype, and the span ends with the call.
  template <detail::Storable Value, std::invocable<std::span<Value>> Function>
  void edit(Function&& function) & {
    if (device() != Device::cpu()) {
      Array host = to(Device::cpu());
      host.edit<Value>(std::forward<Function>(function));
      *this = host.to(device());
      return;
    }
    auto* data = static_cast<Value*>(writable_data(detail::dtype_of<Value>()));
    const detail::EditScope scope(*this);
    std::forward<Function>(function)(std::span<Value>(data, static_cast<size_t>(size())));
  }

  // Writes what NumPy's `print` does.
  friend std::ostream& operator<<(std::ostream& stream, const Array& array);

 private:
  friend class detail::State;
  friend detail::Node* detail::node_of(const Array& array);
  friend detail::NodeRef& detail::handle_of(Array& array);
  friend void detail::note_rvalue(const Array& array);

  Array read(std::initializer_list<Index> indices) const;
  void read_item(std::initializer_list<Int> indices, DType dtype, void* value) const;
  std::pair<const void*, detail::NodeRef> readable_data(DType dtype) const;
  void* writable_data(DType dtype);

  detail::Watch watch_;  // First, since it must hear of a copy before the node is read.
  detail::NodeRef node_;
};

// A position along the first axis of an array, which must outlive it.
class Array::Iterator {
 public:
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;  // Since a row is a value, not a reference.
  using value_type = Array;
  using reference = Array;
  using pointer = void;
  using difference_type = int64_t;

  Iterator() = default;

  Array operator*() const;
  Iterator& operator++() {
    ++row_;
    return *this;
  }
  Iterator operator++(int) { return {*array_, row_++}; }
  bool operator==(const Iterator&) const = default;

 private:
  friend class Array;
  Iterator(const Array& array, int64_t row) : array_(&array), row_(row) {}

  const Array* array_ = nullptr;
  int64_t row_ = 0;
};

// Computes the arrays now, and waits for them.
void eval(std::span<const Array> arrays);
template <std::same_as<Array>... Arrays>
void eval(const Array& first, const Arrays&... rest) {
  const Array arrays[] = {first, rest...};
  eval(arrays);
}

}  // namespace weft

// `size()` counts elements, and not the rows that a loop gives.
template <>
inline constexpr bool std::ranges::disable_sized_range<weft::Array> = true;
