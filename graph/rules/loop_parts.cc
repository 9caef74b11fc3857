#include "weft/graph/rules/loop_parts.h"

#include "weft/array/prim.h"
#include "weft/graph/rules/loop.h"

namespace weft::detail {

std::string key_of(const Loop& loop) { return message("{} {};", loop.carries, loop.slices); }

Types LoopOperands::argument_types() const {
  Types types = types_of(carry);
  for (const Array& sliced : slices) types.push_back(slice_type(sliced));
  for (const Array& constant : constants) types.push_back(type_of(constant));
  return types;
}

Leaves LoopOperands::run(const Loop& like, const Staged& body) const {
  const Loop loop = {.body = body.callee,
                     .has_effect = body.callee->has_effect(),
                     .count = like.count,
                     .carries = static_cast<int>(carry.size()),
                     .slices = static_cast<int>(slices.size()),
                     .reverse = like.reverse,
                     .is_while = like.is_while};
  return apply_loop(loop, joined({carry, slices, constants, body.captures}));
}

}  // namespace weft::detail
