#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "weft/ops/registry/function.h"

namespace weft::testing {

using Leaves = std::vector<Array>;

// A call of a registry function, as a function of the arrays among its arguments.
//
// The arguments are written as in Python: `x(2,3), [0,1], mode='edge', keepdims=True`. A letter and
// a shape stand for a random array, of float64 unless said otherwise:
//
//   x  of either sign, away from zero    n  the same, with one NaN
//   p  between 0 and 1                   d  square, with a dominant positive diagonal
//   g  greater than 1                    r  with its last row equal to its first
//   s  ascending                         e  the identity, at which eigenvalues are all equal
//   i  int64 from 0 to 2                 b  bool
//   a  0, 1, 2 and so on                 o  zeros
//   z  complex, with parts like x        u  uint8
//   m  negative                          y  complex, with real parts like d
//
// A complex array is given and returned as its parts, along one more axis.
class Call {
 public:
  Call(const detail::registry::Function& function, std::string_view arguments, uint32_t seed);

  // The arrays that were drawn.
  const Leaves& leaves() const { return leaves_; }

  // The arrays in the result, given others in place of those drawn.
  Leaves operator()(const Leaves& leaves) const;

  // The same two, with complex arrays as they are.
  const Leaves& arrays() const { return arrays_; }
  Leaves results_for(const Leaves& arrays) const;

 private:
  const detail::registry::Function& function_;
  std::vector<detail::registry::Keyword> arguments_;  // Positional ones have no name.
  Leaves arrays_;
  Leaves leaves_;
};

}  // namespace weft::testing
