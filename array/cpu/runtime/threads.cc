#include "weft/array/cpu/runtime/threads.h"

#include <algorithm>
#include <stdexcept>

#include "weft/array/base/error.h"
#include "weft/array/base/settings.h"
#include "weft/array/cpu/runtime/thread_pool.h"

namespace weft::detail::cpu {
namespace {

// A few microseconds, several times what it costs to hand work to a spinning thread.
constexpr int64_t kWorkPerThread = 48 << 10;

}  // namespace

int thread_count() {
  if (const int chosen = chosen_threads(); chosen > 0) return chosen;
  try {
    return default_thread_count();
  } catch (const std::invalid_argument& error) {
    throw ValueError(error.what());
  }
}

int threads_for(int64_t work) {
  const int64_t useful = work / kWorkPerThread;
  return useful < 2 ? 1 : static_cast<int>(std::min<int64_t>(useful, thread_count()));
}

}  // namespace weft::detail::cpu
