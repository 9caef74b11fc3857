#pragma once

#include <cstdint>

#include "weft/array/array.h"
#include "weft/gpu/runtime/driver.h"

// Each of these takes an array that is on a GPU and is not empty.
namespace weft::detail::gpu {

// `array` computed and in C order, in device memory from a multiple of `alignment`.
Array aligned(const Array& array, int64_t alignment);

// Where the elements of a computed array in C order lie; with no memory if they are the host's.
Range range_of(const Array& array);

// Throws if the work behind a computed array met a value out of range. This may have to wait.
void throw_any_bad_value(const Array& array);

}  // namespace weft::detail::gpu
