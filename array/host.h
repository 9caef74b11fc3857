#pragma once

#include <cstddef>
#include <span>

#include "weft/array/handle.h"

// Arrays as raw bytes in host memory, for code that moves them in and out of weft.
namespace weft::detail {

// A new C-ordered CPU array. Its maker writes all of `bytes` before anything reads `array`.
struct Unwritten {
  Array array;
  std::span<std::byte> bytes;
};
Unwritten allocate_host(const Shape& shape, DType dtype);

// `array` on the device where new arrays are made.
Array on_current_device(const Array& array);

// `array` computed, in C order and on the CPU: itself if it can be, else a copy.
Array on_host(const Array& array);

// The bytes of a CPU array that `contiguous` or `on_host` returned, valid while it lives.
std::span<const std::byte> bytes_of(const Array& contiguous);

// The function whose result is still deferred, or null if the array is computed.
const char* pending_function(const Array& array);

// Whether an open trace follows the array, for its gradient.
bool is_tracked(const Array& array);

}  // namespace weft::detail
