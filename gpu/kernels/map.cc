#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/scalar/scalar_ops.h"

namespace weft::detail::gpu {

void run(const Map&, Runtime& runtime, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const auto& [dtype, layout] = kernel.output;
  Dispatch dispatch(runtime, "map");
  const Program program(dispatch, kernel, buffers);
  const Elements out = dispatch.output(output, dtype, layout.offset);
  Layouts layouts = program.layouts();
  layouts.push_back(layout);
  const QuadWalk walk(dispatch, kernel.domain, std::move(layouts));
  const Parameter steps = dispatch.count(walk.steps());

  dispatch.run(dispatch.groups_for(walk.steps()), [&] {
    when(dispatch.worker() < steps, [&] {
      const QuadWalk::Step step = walk[dispatch.worker()];
      const QuadVariable results(register_type(out.dtype()));
      program.for_each(step, [&](Value, const Values& values) { results.push(values[0]); });
      out.store_quad(step.places.back(), step.strides.back(), step.count, results.get());
    });
  });
}

}  // namespace weft::detail::gpu
