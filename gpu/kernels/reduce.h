#pragma once

#include <vector>

#include "weft/gpu/kernels/accumulator.h"
#include "weft/gpu/kernels/epilogue.h"
#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {

// `add` for a pass of Reduce. Its one result goes to `finish`, if that is given. Returns whether it
// compiled anything.
bool reduce(CommandList& list, const Pass& pass, Intent intent, const Finish* finish = nullptr);

// The axes that a Reduce keeps, or those that it folds, in each of some layouts.
struct Space {
  Space(const Pass& pass, const Layouts& all, bool is_folded);

  int64_t size() const { return element_count(shape); }

  Shape shape;
  Layouts layouts;
};

// The reductions of a pass, declared to a dispatch.
class Reductions {
 public:
  Reductions(Dispatch& dispatch, const Pass& pass);

  // The most that `Accumulator::words` is for any of them, and zero for a pass of another kind.
  static int words(const Pass& pass);

  std::vector<Accumulator> start() const;

 private:
  const Pass& pass_;
};

// Adds the results of `program` at each point of a step to the totals.
void add_step(const std::vector<Accumulator>& totals, const Program& program,
              const QuadWalk::Step& step);

}  // namespace weft::detail::gpu
