#include <algorithm>
#include <cstdlib>

#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/scalar/register_type.h"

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

void run(const Map&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output) {
  const auto& [dtype, layout] = pass.output();
  Dispatch dispatch(runtime, "map");
  const Program program(dispatch, pass, buffers);
  const Elements out = dispatch.output(output, dtype, layout.offset);
  Shape shape = pass.domain;
  Layouts layouts = program.layouts();
  layouts.push_back(layout);
  const int64_t band = arrange_for_transposes(shape, layouts);
  const QuadWalk walk(dispatch, std::move(shape), std::move(layouts), band);
  const Parameter size = dispatch.count(element_count(pass.domain));
  const Parameter steps = dispatch.word(walk.steps());

  dispatch.run(dispatch.groups_for(walk.steps()), [&] {
    const QuadWalk::Step step = walk[dispatch.worker()];
    when(step.index < size && dispatch.worker() < steps, [&] {
      const QuadVariable results(register_type(out.dtype()));
      program.for_each(step, [&](Value, const Values& values) { results.push(values[0]); });
      out.store_quad(step.places.back(), step.strides.back(), step.count,
                     results.pushed(step.width));
    });
  });
}

}  // namespace weft::detail::gpu
