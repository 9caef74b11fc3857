#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "weft/array/array.h"

namespace weft {
namespace detail {

// `debug_print`, which gives each line to `write`, without its newline.
void debug_print_to(std::function<void(const std::string&)> write, std::string_view label,
                    const ArrayLike& x);

}  // namespace detail

// Writes a line to `std::cout` with `label` and the summary of `x`, each time that the code runs:
// also inside `jit`, where `x` has no value to print yet, and for each slice under `vmap`. It
// changes no result and no gradient. An array on a GPU is copied to the CPU, and so is waited for.
void debug_print(std::string_view label, const ArrayLike& x);

}  // namespace weft
