#include <algorithm>
#include <bit>

#include "weft/array/core/element.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kSearches = kBlock / 4;  // The most that run together.

// The order of `sort`, in which NaN is greatest.
template <class T>
bool precedes(T a, T b) {
  return !(a >= b) & (a == a);
}

// All the searches descend together and without branches, so their cache misses overlap.
template <bool kRight, class T>
void search(const T* sorted, int64_t length, const T* values, int64_t count,
            int64_t* __restrict found) {
  std::fill_n(found, count, 0);
  // Each answer lies in [found, found + length].
  while (length > 0) {
    const int64_t step = length - length / 2;
    // Apart from the loads, the comparisons vectorise. In one loop, Clang makes branches of them.
    T probes[kSearches];
    for (int64_t i = 0; i < count; ++i) probes[i] = sorted[found[i] + step - 1];
    for (int64_t i = 0; i < count; ++i) {
      const bool beyond = kRight ? !precedes(values[i], probes[i]) : precedes(probes[i], values[i]);
      found[i] += -static_cast<int64_t>(beyond) & step;
    }
    length /= 2;
  }
}

}  // namespace

void run(const SearchSorted& primitive, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Program program(kernel, buffers);
  const int64_t length = kernel.arguments[0].layout.shape[0];
  const int64_t size = element_count(kernel.domain);
  const int64_t cost = program.cost() + 8 * std::bit_width(static_cast<uint64_t>(length));
  const Tiling tiling(size, size, 1, kSearches);
  parallel_for(threads_for(size * cost), tiling.count(), [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, tiling.capacity());
    tiling.for_each(begin, end, [&](const Tile& tile) {
      evaluator.run(tile);
      with_element_type(kernel.arguments[0].dtype, [&]<class T>() {
        if constexpr (!Half<T>) {
          (primitive.right
               ? search<true, T>
               : search<false, T>)(whole_operand<T>(kernel, buffers, 0), length,
                                   evaluator.result<T>(), tile.size(),
                                   reinterpret_cast<int64_t*>(output.data()) + tile.start);
        }
      });
    });
  });
}

}  // namespace weft::detail::cpu
