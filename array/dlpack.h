#pragma once

#include <dlpack/dlpack.h>  // IWYU pragma: export

#include "weft/array/handle.h"

// Exchanging CPU arrays with other libraries, without a copy.
namespace weft {

// A read-only tensor that shares the memory and the strides of `a`. It keeps its values, whatever
// becomes of `a`, until the caller, who owns it, runs its deleter.
[[nodiscard]] DLManagedTensorVersioned* to_dlpack(const Array& a);

// An array over the memory of `managed`, which weft never writes. If that changes between calls,
// the array and its views show it, and whatever was computed from them stays as it was. weft takes
// ownership: it runs the deleter once, on any thread, and also if this throws.
Array from_dlpack(DLManagedTensorVersioned* managed);

}  // namespace weft
