#include "weft/array/cpu/interpreter/prefetcher.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace weft::detail::cpu {
namespace {

// The same elements, in rows that run the way they lie in memory.
Patch in_memory_order(const Patch& patch) {
  if (patch.is_dense()) return {1, patch.rows * patch.columns, 0, 1};
  const bool is_transposed = patch.rows > 1 && patch.row_stride != 0 &&
                             std::abs(patch.row_stride) < std::abs(patch.column_stride);
  if (!is_transposed) return patch;
  return {patch.columns, patch.rows, patch.column_stride, patch.row_stride};
}

}  // namespace

void Prefetcher::follow(int array, const std::byte* address, const Patch& patch, int64_t itemsize) {
  Track& track = tracks_[array];
  const auto here = reinterpret_cast<uintptr_t>(address);
  const uintptr_t last = std::exchange(track.address, here);
  const auto [rows, columns, row_stride, column_stride] = in_memory_order(patch);
  const int64_t step = column_stride * itemsize;
  // Elements that are each in a line of their own are asked for together by the loop that packs
  // them.
  if (here == last || rows == 0 || std::abs(step) > kCacheLine) {
    track.share = 0;
    streams_[array] = {};
    return;
  }
  const int64_t reach = (columns - 1) * step;
  const int64_t run_bytes = std::abs(reach) + itemsize;
  const int64_t runs = row_stride == 0 ? 1 : rows;
  const auto lines = static_cast<int>(runs * (run_bytes / kCacheLine + 1));
  track.share = lines / shares_ + 1;
  const uintptr_t lowest = 2 * here - last + std::min<int64_t>(reach, 0);
  streams_[array] = PrefetchStream(lowest, run_bytes, runs, row_stride * itemsize);
}

}  // namespace weft::detail::cpu
