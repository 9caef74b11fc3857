#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/picks.h"

namespace weft::detail::gpu {

void run(const Gather& gather, Runtime& runtime, const Kernel& kernel, Buffers buffers,
         Buffer& output) {
  const auto& [dtype, layout] = kernel.arguments[0];
  Dispatch dispatch(runtime, "gather");
  const Elements source = dispatch.input(*buffers[0], dtype, layout.offset);
  const Picks picks(dispatch, kernel, buffers, layout, gather.axis);
  generate(dispatch, output, dtype, picks.size(),
           [&](Value index) { return source.load(picks[index]); });
}

}  // namespace weft::detail::gpu
