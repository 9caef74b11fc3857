#pragma once

#include <functional>

#include "weft/array/cpu/interpreter/address.h"
#include "weft/array/cpu/interpreter/fold_order.h"
#include "weft/array/cpu/passes/program.h"
#include "weft/array/schedule/pass.h"

// How each primitive runs. No result depends on the layouts, or on how work is shared out.
namespace weft::detail::cpu {

// A pass with all that its shapes decide worked out. Threads may share it.
using CompiledPass = std::function<void(const Addresses&)>;

// Calls the one of those below that suits the pass, which is no Transfer. The result needs nothing
// of the pass to outlive it but its checks.
CompiledPass compile(const Pass& pass);

CompiledPass compile(const Map&, const Pass& pass);
CompiledPass compile(const Reduce&, const Pass& pass);
CompiledPass compile(const Scan& scan, const Pass& pass);
CompiledPass compile(const Sort& sort, const Pass& pass);
CompiledPass compile(const SearchSorted& search, const Pass& pass);
CompiledPass compile(const HostCall& call, const Pass& pass);
CompiledPass compile(const Gather& gather, const Pass& pass);
CompiledPass compile(const Scatter& scatter, const Pass& pass);
CompiledPass compile(const Compress&, const Pass& pass);
CompiledPass compile(const Matmul&, const Pass& pass);
CompiledPass compile(const Fft& fft, const Pass& pass);
CompiledPass compile(const Eliminate& eliminate, const Pass& pass);

// For a Gather along the first axis: writes the address of each slab in place of its elements.
CompiledPass compile_slab_addresses(const Pass& gather);

// For a band of a Reduce, which folds in the order of the whole.
CompiledPass compile_reduction(const Pass& band, const FoldOrder& order);

// The two passes of a kernel with an epilogue.
using CompiledEpilogue = std::function<void(const Addresses& product, const Addresses& map)>;
CompiledEpilogue compile_with_epilogue(const Pass& product, const Pass& map);

// How many bytes after its address a whole operand has its first element.
inline int64_t start_of(const Argument& argument) {
  return argument.layout.offset * argument.dtype.itemsize();
}

}  // namespace weft::detail::cpu
