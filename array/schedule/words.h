#pragma once

#include "weft/array/schedule/pass.h"

// An element of an opaque dtype moves as a row of words, along an axis that only passes
// have. So no back end ever sees such a dtype.
namespace weft::detail {

// Whether the primitive only moves elements, in a way that `split_into_words` can express.
bool moves_whole_elements(const Primitive& primitive);

// Whether the primitive may also take or give complex numbers.
bool takes_complex(const Primitive& primitive);

// The same memory as elements of `part`, whose size divides the argument's, on a new last axis.
Argument split(const Argument& argument, DType part);

// Rewrites a pass whose output is opaque, and not of size zero.
void split_into_words(Pass& pass, DType word);

}  // namespace weft::detail
