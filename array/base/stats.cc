#include "weft/array/base/stats.h"

#include "weft/array/base/counters.h"

namespace weft {

using detail::counters;

Stats stats() {
  return {.kernels = counters.kernels.get(),
          .compilations = counters.compilations.get(),
          .transfers = counters.transfers.get(),
          .live_bytes = counters.live_bytes.get(),
          .peak_bytes = counters.peak_bytes.get(),
          .pooled_bytes = counters.pooled_bytes.get(),
          .allocated_bytes = counters.allocated_bytes.get(),
          .plan_bytes = counters.plan_bytes.get(),
          .generated_kernels = counters.generated_kernels.get(),
          .code_bytes = counters.code_bytes.get()};
}

void reset_stats() {
  counters.kernels.set(0);
  counters.compilations.set(0);
  counters.generated_kernels.set(0);
  counters.transfers.set(0);
  counters.allocated_bytes.set(0);
  counters.peak_bytes.set(counters.live_bytes.get());
}

}  // namespace weft
