#pragma once

#include "weft/array/cpu/codegen/lower/bundle.h"

namespace weft::detail::cpu::codegen {

// As `convert` in array/types/element.h.
Bundle cast(const Lanes& lanes, const Bundle& x, DType to);

// The low bits of each lane as a dtype of the same width of lane.
Bundle wrapped(const Bundle& x, DType to);

// A bundle with no masks; and bools as the masks for lanes of `type`.
Bundle as_numbers(const Lanes& lanes, const Bundle& x);
Bundle as_masks(const Lanes& lanes, const Bundle& bools, Type type);

}  // namespace weft::detail::cpu::codegen
