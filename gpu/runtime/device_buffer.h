#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "weft/array/ir/buffer.h"
#include "weft/array/types/dtype.h"
#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/runtime/fault.h"
#include "weft/gpu/runtime/pool.h"

namespace weft::detail::gpu {

// Every buffer of a GPU's array is one of these. An empty one has no memory, and nor has a scalar
// that the host made: that has `data()`, and reaches a shader among its parameters.
class DeviceBuffer : public Buffer {
 public:
  // From `pool`, to which it returns.
  DeviceBuffer(Pool& pool, std::shared_ptr<Memory> memory, int64_t bytes)
      : Buffer(nullptr, bytes, Owner::kWeft), range_{std::move(memory), 0, bytes}, pool_(&pool) {}

  // The application's memory, which is only read.
  explicit DeviceBuffer(Range range)
      : Buffer(nullptr, range.bytes, Owner::kVolatile), range_(std::move(range)) {}

  explicit DeviceBuffer(DType scalar)
      : Buffer(reinterpret_cast<std::byte*>(&scalar_), scalar.itemsize(), Owner::kOther) {}

  ~DeviceBuffer() override {
    if (pool_ != nullptr && range_.memory) pool_->give_back(std::move(range_.memory));
  }

  bool is_scalar() const { return data() != nullptr; }
  uint64_t scalar_bits() const { return scalar_; }

  const Range& range() const { return range_; }

  // Only its writer may change these.
  DeferredErrors deferred_errors;

 private:
  Range range_ = {};
  Pool* pool_ = nullptr;
  uint64_t scalar_ = 0;
};

inline const DeviceBuffer& on_device(const Buffer& buffer) {
  return static_cast<const DeviceBuffer&>(buffer);
}
inline DeviceBuffer& on_device(Buffer& buffer) { return static_cast<DeviceBuffer&>(buffer); }

}  // namespace weft::detail::gpu
