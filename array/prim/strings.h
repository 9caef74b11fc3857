#pragma once

#include <array>
#include <span>
#include <string>

#include "weft/array/handle.h"
#include "weft/array/types/scalar_op.h"

// Arrays of text and of byte strings. They are ordered by code point or by byte, and the NULs that
// pad a string do not count. Comparing opens an array, which is a TraceError inside `jit` or
// `vmap`.
namespace weft::detail::prim {

constexpr bool is_string(DType dtype) { return dtype.kind() == 'S' || dtype.kind() == 'U'; }

// A vector on the CPU. For text, `strings` are UTF-8. They are cut to the length of `dtype`, and
// with a length of zero it becomes that of the longest.
Array pack_strings(std::span<const std::string> strings, DType dtype);

// A comparison of two arrays of one kind of string, which broadcast.
Array compare_strings(ScalarOp op, const Array& a, const Array& b);

// Integers that compare with each other as the strings do.
Array rank_strings(const Array& x);
std::array<Array, 2> rank_strings(const Array& a, const Array& b);

}  // namespace weft::detail::prim
