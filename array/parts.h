#pragma once

// What takes elements apart, beside `Array::view` and `Array::field`.

#include <string>
#include <vector>

#include "weft/array/array_like.h"

namespace weft {

// The real part of a complex array. Any other number is its own.
Array real(const ArrayLike& val);

// The imaginary part likewise. That of any other number is zero.
Array imag(const ArrayLike& val);

// The elements in C order. Text becomes UTF-8, byte strings keep their bytes, and both lose their
// trailing NULs. Any other element is written as it prints alone, such as "2024-02-29".
std::vector<std::string> to_strings(const ArrayLike& a);

}  // namespace weft
