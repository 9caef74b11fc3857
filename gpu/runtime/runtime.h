#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "weft/gpu/runtime/device_buffer.h"
#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/runtime/pool.h"

namespace weft::detail::gpu {

// An open device, as kernels see it: a driver, with its pool of memory and its compiled shaders.
class Runtime {
 public:
  static constexpr size_t kMostPipelines = 4096;

  Runtime(std::string_view description, const Capabilities& capabilities,
          std::unique_ptr<Driver> driver)
      : description_(description),
        capabilities_(capabilities),
        driver_(std::move(driver)),
        pool_(*driver_, capabilities.buffer_bytes) {}

  const Capabilities& capabilities() const { return capabilities_; }
  Driver& driver() { return *driver_; }

  // A DeviceBuffer. More than one buffer holds is a ValueError, and more than is free a
  // MemoryError.
  BufferRef allocate(int64_t bytes);

  // Throws a ValueError for more than one binding holds.
  void check_bindable(int64_t bytes) const { check_limit(bytes, capabilities_.binding_bytes); }

  // The pipeline that was stored under `key`, or null.
  std::shared_ptr<Pipeline> find(std::string_view key);

  // Legalises, compiles and stores a shader, in place of the least recently used if need be.
  std::shared_ptr<Pipeline> compile(std::string_view key, const Shader& shader);

 private:
  using Entries = std::list<std::pair<std::string, std::shared_ptr<Pipeline>>>;

  void check_limit(int64_t bytes, int64_t limit) const;

  std::string description_;
  Capabilities capabilities_;
  std::unique_ptr<Driver> driver_;
  Pool pool_;

  std::mutex mutex_;
  Entries by_use_;
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
};

}  // namespace weft::detail::gpu
