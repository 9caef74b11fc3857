#pragma once

#include <memory>
#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/gpu/runtime/driver.h"

namespace weft::detail::gpu {

// Where a shader reports the first value that it finds out of range.
struct FaultRecord {
  enum Word : uint8_t { kFound, kCheck, kValueLow, kValueHigh, kWords };
};

// The checks of one dispatch, and its FaultRecord on the way back.
struct PendingChecks {
  PendingChecks(std::vector<std::shared_ptr<const RangeCheck>> checks,
                std::shared_ptr<Readback> record);

  std::vector<std::shared_ptr<const RangeCheck>> checks;
  std::shared_ptr<Readback> record;
  uint64_t number;  // Higher for a later one.
};

// The dispatches behind a buffer that may have met a bad value, oldest first. Those that are known
// to be clean are not passed on, so the list is no longer than the work in flight.
class DeferredErrors {
 public:
  DeferredErrors() = default;
  explicit DeferredErrors(std::shared_ptr<const PendingChecks> pending)
      : open_{std::move(pending)} {}

  void add(const DeferredErrors& others);

  // Waits for the verdicts, and throws the first error.
  void settle() const;

 private:
  std::vector<std::shared_ptr<const PendingChecks>> open_;
  std::shared_ptr<const PendingChecks> failed_;
};

}  // namespace weft::detail::gpu
