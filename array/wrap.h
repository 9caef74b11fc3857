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

// A CPU array over `values`, in C order, without a copy. weft never writes them, and you must keep
// them alive and unchanged until it calls `release`: once, on any thread, and also if this throws.
// One extent of `shape` may be -1.
template <class Value, size_t kExtent>
  requires detail::Storable<std::remove_const_t<Value>>
Array wrap(std::span<Value, kExtent> values, const Ints& shape,
           std::function<void()> release = nullptr) {
  return detail::wrap_bytes(std::as_bytes(values), detail::dtype_of<std::remove_const_t<Value>>(),
                            shape, std::move(release));
}

}  // namespace weft
