#pragma once

#include "weft/array/schedule/pass.h"
#include "weft/gpu/kernels/program.h"
#include "weft/gpu/runtime/command_list.h"

// The dispatches of each primitive. A pass names its buffers as the list does.
//
// A size does not shape these shaders. Where a larger one takes further shaders, the first call
// compiles those too, but for some that only pay on large arrays.
namespace weft::detail::gpu {

// Whether a pass is to run, or only to have its shaders compiled for a later one.
enum class Intent : uint8_t { kRun, kPrecompile };

void add(const Map&, CommandList& list, const Pass& pass);
void add(const Reduce&, CommandList& list, const Pass& pass);
void add(const Scan&, CommandList& list, const Pass& pass);
void add(const Sort& sort, CommandList& list, const Pass& pass);
void add(const SearchSorted& search, CommandList& list, const Pass& pass);
void add(const Gather& gather, CommandList& list, const Pass& pass);
void add(const Scatter& scatter, CommandList& list, const Pass& pass);
void add(const Compress&, CommandList& list, const Pass& pass);
void add(const Matmul&, CommandList& list, const Pass& pass);
void add(const Eliminate& eliminate, CommandList& list, const Pass& pass);

void scan(CommandList& list, const Pass& pass, Intent intent);

// A Map in which a thread takes `width` points: one, or a quad.
void map_in_steps(CommandList& list, const Pass& pass, int width, Intent intent);

// A Matmul whose product goes straight to a Map, and not to its own output.
void add_with_epilogue(CommandList& list, const Pass& product, const Pass& map);

}  // namespace weft::detail::gpu
