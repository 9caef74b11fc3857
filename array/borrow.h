#pragma once

#include <cstddef>
#include <functional>

#include "weft/array/handle.h"
#include "weft/array/ir/buffer.h"

namespace weft::detail {

// A CPU array over someone else's memory, which weft never writes. `data` is the address of the
// first element, and `strides`, one for each axis, count elements and may be negative or zero.
//
// `release`, unless empty, is called once, on any thread, when weft is done with the memory. That
// is before this returns if it throws, or if `data` is not aligned for `dtype` and so is copied.
Array borrow_host(const std::byte* data, const Shape& shape, const Dims& strides, DType dtype,
                  std::function<void()> release, Buffer::Owner owner = Buffer::Owner::kUser);

}  // namespace weft::detail
