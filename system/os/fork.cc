#include "weft/system/os/fork.h"

#include <pthread.h>

namespace weft::detail::os {

bool on_fork(const ForkHandlers& handlers) {
  return pthread_atfork(handlers.before, handlers.in_parent, handlers.in_child) == 0;
}

}  // namespace weft::detail::os
