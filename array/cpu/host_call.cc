#include "weft/array/cpu/kernels.h"

namespace weft::detail::cpu {

void run(const HostCall& call, const Kernel& kernel, Buffers buffers, Buffer& output) {
  SmallVector<const std::byte*, 4> inputs;
  for (int i = 0; i < kernel.arguments.size(); ++i)
    inputs.push_back(whole_operand(kernel, buffers, i));
  std::byte* const results[] = {output.data()};
  (*call.function)(inputs, results);
}

}  // namespace weft::detail::cpu
