#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/picks.h"

namespace weft::detail::gpu {

void run(const Gather& gather, Runtime& runtime, const Pass& pass, Buffers buffers,
         Buffer& output) {
  const auto& [dtype, layout] = pass.arguments[0];
  Dispatch dispatch(runtime, "gather");
  const Elements source = dispatch.input(*buffers[0], dtype, layout.offset);
  const Picks picks(dispatch, pass, buffers, layout, gather.axis);
  generate(dispatch, output, dtype, picks.size(),
           [&](Value index) { return source.load(picks[index]); });
}

}  // namespace weft::detail::gpu
