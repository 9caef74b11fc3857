#pragma once

#include "weft/array/device.h"
#include "weft/array/handle.h"
#include "weft/array/types/layout.h"

// What code above the engine may ask about an array or a device. None of it computes anything.
namespace weft::detail::prim {

// Where the elements lie in their buffer, or will once computed. Valid while `x` lives unchanged.
const Layout& layout_of(const Array& x);

// Whether `x` only stands for a value, inside `jit` or `vmap`, and so cannot be read.
bool is_abstract(const Array& x);

// Whether the calling thread is inside a transform, such as `grad`, `vmap` or `jit`.
bool is_inside_transform();

// Whether the host can block until the device is done, and so read from it. A page cannot.
bool can_wait_for(Device device);

}  // namespace weft::detail::prim
