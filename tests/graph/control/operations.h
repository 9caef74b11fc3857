#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "weft/array/array.h"

// What a random program computes between its loops and branches. A letter gives each value's kind:
//
//   m: (rows, width)   q: (rows, rows)   v: (width)   s: ()   n: an integer in [0, rows)
//
// Floats stay in [-1, 1], and every operation is smooth, so that finite differences are accurate.
namespace weft::testing {

struct Operation {
  using Function = Array (*)(const Array& a, const Array& b, const Array& c, int64_t rows);

  char result;
  std::string_view operands;  // The kinds of `a`, `b` and `c`, as far as it has them.
  std::string_view text;
  Function function;
  Function without_host_function = function;
};

std::span<const Operation> pure_operations();
std::span<const Operation> draws();

// The condition on a value of kind s or n by which programs branch and stop.
Array holds(const Array& tested);

// An operation on such a value `a`. Unless `holds(a)`, it may give NaN or index out of bounds.
const Operation& guarded_operation(char kind);

}  // namespace weft::testing
