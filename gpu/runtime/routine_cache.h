#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/gpu/runtime/routine.h"

namespace weft::detail::gpu {

// The last few routines that were made for one piece of work. They differ by their signatures, and
// by a number of the caller's.
class RoutineCache {
 public:
  using Maker = FunctionRef<std::shared_ptr<const Routine>(const Signature&)>;

  void run(std::span<const Binding> buffers, int64_t variant, Maker make) const;

 private:
  struct Entry {
    Signature signature;
    int64_t variant;
    std::shared_ptr<const Routine> routine;
  };

  std::shared_ptr<const Routine> find(const Signature& signature, int64_t variant) const;

  mutable std::mutex mutex_;
  mutable std::vector<Entry> entries_;  // Oldest first.
};

}  // namespace weft::detail::gpu
