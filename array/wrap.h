#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/array/handle.h"

namespace weft {
namespace detail {

Array wrap_bytes(std::span<const std::byte> bytes, DType dtype, const Ints& shape,
                 std::function<void()> release);

}  // namespace detail

// A CPU array over `values`, in C order, without a copy. weft never writes them. One extent of
// `shape` may be -1.
//
// Without `release`, keep them alive while you use the array or its views. You may change them
// between calls: the array and its views show that, and whatever was computed from them stays as it
// was. With `release`, keep them alive and unchanged until weft calls it: once, on any thread, and
// also if this throws. That lets weft defer and fuse the work that reads them.
template <class Value, size_t kExtent>
  requires detail::Storable<std::remove_const_t<Value>>
Array wrap(std::span<Value, kExtent> values, const Ints& shape,
           std::function<void()> release = nullptr) {
  return detail::wrap_bytes(std::as_bytes(values), detail::dtype_of<std::remove_const_t<Value>>(),
                            shape, std::move(release));
}

}  // namespace weft
