#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "weft/array/ir/primitive.h"
#include "weft/gpu/runtime/driver.h"

namespace weft::detail::gpu {

// Where a shader reports the first value that one check finds out of range.
struct FaultRecord {
  enum Word : uint8_t { kFound, kValueLow, kValueHigh, kWords };
  static constexpr int64_t kBytes = kWords * sizeof(uint32_t);
};

// A check whose FaultRecord is on the way back, as number `position` of `records`.
struct PendingCheck {
  PendingCheck(std::shared_ptr<const RangeCheck> check, std::shared_ptr<Readback> records,
               int64_t position);

  std::shared_ptr<const RangeCheck> check;
  std::shared_ptr<Readback> records;
  int64_t position;
  uint64_t number;  // Higher for a later one.
};

// The checks behind a buffer that may have met a bad value, oldest first. Those that are known to
// be clean are not passed on, so the list is no longer than the work in flight.
class DeferredErrors {
 public:
  DeferredErrors() = default;
  explicit DeferredErrors(std::shared_ptr<const PendingCheck> pending)
      : open_{std::move(pending)} {}

  bool empty() const { return open_.empty() && !failed_; }

  void add(const DeferredErrors& others);

  // Waits for the verdicts, and throws the first error.
  void settle() const;

 private:
  std::vector<std::shared_ptr<const PendingCheck>> open_;
  std::shared_ptr<const PendingCheck> failed_;
};

}  // namespace weft::detail::gpu
