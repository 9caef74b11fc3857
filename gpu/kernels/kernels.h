#pragma once

#include "weft/array/schedule/pass.h"
#include "weft/gpu/kernels/program.h"
#include "weft/gpu/runtime/runtime.h"

// How each primitive runs, as one or more dispatches. None of them waits for the device, and no
// size shapes a shader: where a larger size takes further shaders, the first call compiles those
// too.
namespace weft::detail::gpu {

void run(const Map&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const Reduce& reduce, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const Scan& scan, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const Sort& sort, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const SearchSorted& search, Runtime& runtime, const Pass& pass, Buffers buffers,
         Buffer& output);
void run(const Gather& gather, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const Scatter& scatter, Runtime& runtime, const Pass& pass, Buffers buffers,
         Buffer& output);
void run(const Compress&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);
void run(const Matmul&, Runtime& runtime, const Pass& pass, Buffers buffers, Buffer& output);

}  // namespace weft::detail::gpu
