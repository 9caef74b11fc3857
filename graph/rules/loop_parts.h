#pragma once

#include <span>
#include <string>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/leaves.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {

// What belongs to the operands of a loop, or to the arguments of its body, by their role.
template <class T>
struct LoopParts {
  std::span<const T> carry;
  std::span<const T> slices;
  std::span<const T> constants;
};

template <class T>
LoopParts<T> parts_of(const Loop& loop, std::span<const T> all) {
  return {all.first(loop.carries), all.subspan(loop.carries, loop.slices),
          all.subspan(loop.carries + loop.slices)};
}

// Tells apart what is derived for two loops that share a body.
std::string key_of(const Loop& loop);

// The operands of a loop that is being made.
struct LoopOperands {
  // What its body is to be traced on.
  Types argument_types() const;

  // Runs `body` on them. `like` gives the count, the direction and the kind of loop.
  Leaves run(const Loop& like, const Staged& body) const;

  Leaves carry;
  Leaves slices;
  Leaves constants;
};

}  // namespace weft::detail
