#pragma once

#include <cstdint>
#include <string_view>

#include "weft/array/base/function_ref.h"

namespace weft::detail::cpu {

#ifdef __wasm__
inline constexpr bool kHasThreads = false;
#else
inline constexpr bool kHasThreads = true;
#endif

// Reads a value of WEFT_THREADS. Throws std::invalid_argument unless it is a positive integer.
int parse_thread_count(std::string_view setting);

// WEFT_THREADS if it is set and not empty, else the processors that this process may use. Computed
// once. Throws std::invalid_argument if the variable is not a positive integer.
int default_thread_count();

// Calls `body` on disjoint, non-empty ranges that cover [0, count), on at most `threads` threads,
// the caller among them, and in the standard float mode. Within one call, `worker` is below
// `threads` and tells the threads apart, so it may index scratch memory.
//
// Worker i starts on the i-th contiguous share, so a repeated kernel finds its data in that core's
// cache, and then helps with the other shares. While the pool is in use, be it by an enclosing
// call or by another thread, the caller runs the whole range itself.
//
// If bodies throw, the exception of the lowest range is rethrown once all workers have stopped;
// higher ranges may be skipped. Usable before main, after it, and in the child of a fork.
void parallel_for(int threads, int64_t count,
                  FunctionRef<void(int64_t begin, int64_t end, int worker)> body);

}  // namespace weft::detail::cpu
