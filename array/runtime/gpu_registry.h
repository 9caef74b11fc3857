#pragma once

#include <vector>

#include "weft/array/schedule/backend.h"

namespace weft::detail {

// Lists the usable GPUs of one kind, best first. If there is none, a DeviceError says what is
// missing.
using GpuLister = std::vector<Backend*> (*)();

// A back end's `alwayslink` target adds its own before `main`.
std::vector<GpuLister>& gpu_listers();

}  // namespace weft::detail
