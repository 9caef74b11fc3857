#pragma once

#include "weft/array/ir/primitive.h"

// Which values the derivative of a primitive with a float result reads, in either mode. Nothing
// else of an operation needs to be kept for it. Reading a shape or a dtype does not count.
namespace weft::detail {

// `other_varies` says whether the derivative may be taken by the other operand of a product.
bool derivative_reads_operand(const Primitive& primitive, int operand, bool other_varies);

bool derivative_reads_result(const Primitive& primitive);

}  // namespace weft::detail
