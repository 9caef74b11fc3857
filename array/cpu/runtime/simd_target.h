#pragma once

#include <string_view>

namespace weft::detail::cpu {

// Caps Highway's dynamic dispatch at WEFT_SIMD (sse4, avx2 or avx512), if that is set and not
// empty. Call it before the first kernel; later calls cost one load. Throws std::invalid_argument
// for any other value.
void select_simd_target();

// The instruction set that kernels run on: one of the names above, or else Highway's name for it.
std::string_view simd_target_name();

}  // namespace weft::detail::cpu
