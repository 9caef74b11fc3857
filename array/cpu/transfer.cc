#include "weft/array/core/backend.h"
#include "weft/array/cpu/kernels.h"

namespace weft::detail::cpu {

void run(const Transfer& transfer, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const auto& [dtype, layout] = kernel.arguments[0];
  transfer.from->read(*buffers[0], layout.offset * dtype.itemsize(),
                      {output.data(), static_cast<size_t>(output.bytes())});
}

}  // namespace weft::detail::cpu
