#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/array/types/dtype.h"
#include "weft/array/types/scalar_op.h"

// Every op on every dtype that a back end can be given, and elements to try them on.
namespace weft::detail::gpu {

// The bits of many elements, with zeros above each.
using Column = std::vector<uint64_t>;

struct Case {
  ScalarOp op;
  DType from;  // Of the operands, but for the condition of kSelect.
  DType to;

  DType operand_dtype(int i) const { return op == ScalarOp::kSelect && i == 0 ? bool_ : from; }
  std::string name() const;
};

std::vector<Case> cases_of(ScalarOp op);

// A column for each operand: special values in all their pairs, then `count` seeded draws from the
// whole range and from where functions are delicate.
std::vector<Column> operands_for(const Case& c, int count);

// An element as a number, and the float element that is nearest to a number.
long double decode(uint64_t bits, DType dtype);
uint64_t encode(long double number, DType dtype);

}  // namespace weft::detail::gpu
