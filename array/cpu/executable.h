#pragma once

#include <memory>
#include <span>

#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/kernel.h"

namespace weft::detail::cpu {

// Prepares those of `kernels` whose back end is `cpu`.
std::unique_ptr<const Executable> compile_kernels(std::span<const Kernel> kernels,
                                                  const Backend& cpu);

}  // namespace weft::detail::cpu
