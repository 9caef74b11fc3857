#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "weft/array/ir/node_ref.h"

namespace weft::detail {

// A std::span of an array's elements that keeps them alive and unchanged, as do its parts.
template <class Value>
class SharedSpan : public std::span<const Value> {
  using Base = std::span<const Value>;

 public:
  using Base::first;
  using Base::last;
  using Base::subspan;

  SharedSpan(Base elements = {}, NodeRef owner = {}) : Base(elements), owner_(std::move(owner)) {}

  SharedSpan first(size_t count) const { return {Base::first(count), owner_}; }
  SharedSpan last(size_t count) const { return {Base::last(count), owner_}; }
  SharedSpan subspan(size_t offset, size_t count = std::dynamic_extent) const {
    return {Base::subspan(offset, count), owner_};
  }

 private:
  NodeRef owner_;
};

}  // namespace weft::detail

template <class Value>
inline constexpr bool std::ranges::enable_view<weft::detail::SharedSpan<Value>> = true;

// Iterators stay valid while the array does, so `std::ranges::find(a.span<int>(), 1)` returns one.
template <class Value>
inline constexpr bool std::ranges::enable_borrowed_range<weft::detail::SharedSpan<Value>> = true;
