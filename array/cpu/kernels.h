#pragma once

#include "weft/array/core/buffer.h"
#include "weft/array/core/kernel.h"
#include "weft/array/cpu/evaluator.h"

// How each primitive runs. No result depends on the layouts, or on how work is shared out.
namespace weft::detail::cpu {

// The first element of one of the kernel's whole operands.
template <class T = std::byte>
const T* whole_operand(const Kernel& kernel, Buffers buffers, int index) {
  const auto& [dtype, layout] = kernel.arguments[index];
  return reinterpret_cast<const T*>(buffers[index]->data() + layout.offset * dtype.itemsize());
}

// Calls the one of those below that suits the kernel.
void run_kernel(const Kernel& kernel, Buffers buffers, Buffer& output);

void run(const Map&, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Reduce& reduce, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Scan& scan, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Sort& sort, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const SearchSorted& search, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const HostCall& call, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Gather& gather, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Scatter& scatter, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Compress&, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Matmul&, const Kernel& kernel, Buffers buffers, Buffer& output);
void run(const Transfer& transfer, const Kernel& kernel, Buffers buffers, Buffer& output);

}  // namespace weft::detail::cpu
