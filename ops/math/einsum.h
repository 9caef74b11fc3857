#pragma once

#include <concepts>
#include <string_view>

#include "weft/array/array.h"

namespace weft {

// Sums products as Einstein's notation says: "ij,jk->ik" is a matrix product and "ii" a trace.
// "..." stands for axes that broadcast. Operands are contracted in pairs, cheapest first.
Array einsum(std::string_view subscripts, const Arrays& operands);
template <std::convertible_to<ArrayLike>... Operands>
Array einsum(std::string_view subscripts, const Operands&... operands) {
  return einsum(subscripts, Arrays{ArrayLike(operands)...});
}

}  // namespace weft
