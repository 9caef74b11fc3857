#include <algorithm>
#include <cstdlib>

#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {
namespace {

constexpr int64_t kBand = 16;

// If an input is transposed, brings its dense axis next to the last, and returns how far threads
// should go down that together. Their reads and their writes then both fill whole memory sectors.
int64_t arrange_for_transposes(Shape& shape, Layouts& layouts) {
  collapse(shape, layouts);
  const int last = shape.size() - 1;
  for (const Layout& layout : layouts) {
    const auto dense = std::ranges::find(layout.strides, 1) - layout.strides.begin();
    if (dense >= last || shape[dense] < kBand || std::abs(layout.strides[last]) <= 1) continue;
    std::swap(shape[dense], shape[last - 1]);
    for (Layout& each : layouts) std::swap(each.strides[dense], each.strides[last - 1]);
    return kBand;
  }
  return 1;
}

}  // namespace

void map_in_steps(CommandList& list, const Pass& pass, int width, Intent intent) {
  Dispatch dispatch(list, "map");
  const Program program(dispatch, pass);
  const Outputs outputs(dispatch, pass);
  Shape shape = pass.domain;
  Layouts layouts = outputs.after(program.layouts());
  const int64_t band = arrange_for_transposes(shape, layouts);
  const QuadWalk walk(dispatch, std::move(shape), std::move(layouts), band, width);
  const Parameter size = dispatch.count(element_count(pass.domain));
  const Parameter steps = dispatch.word(walk.steps());

  dispatch.run(intent == Intent::kRun ? dispatch.groups_for(walk.steps()) : 0, [&] {
    const QuadWalk::Step step = walk[dispatch.worker()];
    when(step.index < size && dispatch.worker() < steps,
         [&] { outputs.store(step, program.quads(step)); });
  });
}

void add(const Map&, CommandList& list, const Pass& pass) {
  map_in_steps(list, pass, list.capabilities().step, Intent::kRun);
}

}  // namespace weft::detail::gpu
