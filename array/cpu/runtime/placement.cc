#include "weft/array/cpu/runtime/placement.h"

#include <sched.h>

namespace weft::detail::cpu {

#if defined(__linux__)

int current_processor() { return sched_getcpu(); }

void move_away_from(int processor) {
  cpu_set_t allowed;
  if (processor < 0 || processor != current_processor()) return;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  // It fails if there is no other.
  if (sched_setaffinity(0, sizeof(others), &others) == 0) {
    sched_setaffinity(0, sizeof(allowed), &allowed);
  }
}

#else

int current_processor() { return -1; }
void move_away_from(int) {}

#endif

}  // namespace weft::detail::cpu
