#include "weft/gpu/vulkan/vulkan.h"

#include <memory>
#include <utility>

#include "weft/array/ir/node.h"
#include "weft/array/prim.h"
#include "weft/gpu/backend.h"
#include "weft/gpu/lend.h"
#include "weft/gpu/vulkan/card.h"
#include "weft/gpu/vulkan/driver.h"
#include "weft/gpu/vulkan/memory.h"

namespace weft::vulkan {

using detail::message;
using detail::OpScope;
using detail::gpu::GpuBackend;
using detail::gpu::Range;
using detail::gpu::range_of;
using detail::gpu::vulkan::VulkanDriver;

namespace {

// A device that came from `adopt`.
struct Adopted {
  explicit Adopted(Device device) {
    if (auto* backend = dynamic_cast<GpuBackend*>(&backend_of(device))) {
      runtime = &backend->runtime();
      driver = dynamic_cast<VulkanDriver*>(&runtime->driver());
    }
    if (driver != nullptr && driver->is_adopted()) return;
    throw DeviceError(
        message("needs a device from vulkan::adopt, got weft's own {} device", device.name()));
  }

  detail::gpu::Runtime* runtime = nullptr;
  VulkanDriver* driver = nullptr;
};

void check_handle(const void* handle, const char* name) {
  if (handle == nullptr) throw ValueError(message("the {} is null", name));
}

// `array` in C order in memory of weft's own, from a multiple of `alignment`. The application is
// about to read it, so this is where a bad value is thrown.
Array settled(const Array& array, int64_t alignment) {
  Array result = detail::gpu::aligned(array, alignment);
  if (detail::gpu::vulkan::memory_of(range_of(result)).is_applications()) {
    result = detail::contiguous(detail::prim::copy(result));
  }
  detail::gpu::throw_any_bad_value(result);
  return result;
}

}  // namespace

Device adopt(const AdoptOptions& options) {
  const OpScope scope("vulkan::adopt");
  check_handle(options.instance, "instance");
  check_handle(options.physical_device, "physical device");
  check_handle(options.device, "device");
  check_handle(options.queue, "queue");
  const auto card = detail::gpu::vulkan::describe_card(options.instance, options.physical_device,
                                                       options.queue_family, options.api_version,
                                                       options.features);
  const detail::gpu::vulkan::Connection connection = {.device = options.device,
                                                      .queue = options.queue,
                                                      .queue_mutex = options.queue_mutex,
                                                      .owned = false};
  GpuBackend& backend = GpuBackend::make("Vulkan", card.name, card.capabilities, [=] {
    return std::make_unique<VulkanDriver>(card, connection);
  });
  backend.runtime();  // So that a failure to open it is this call's.
  return Device(backend);
}

void release(Device device) {
  const OpScope scope("vulkan::release");
  Adopted(device).driver->close();
}

Array wrap(Device device, const BufferPlace& place, const Shape& shape, DType dtype) {
  const OpScope scope("vulkan::wrap");
  const auto [runtime, driver] = Adopted(device);
  check_handle(place.buffer, "buffer");
  if (detail::is_opaque(dtype) || (dtype == float64 && !runtime->capabilities().float64)) {
    throw DTypeError(message("{} has no {}", device.description(), dtype));
  }
  const int64_t itemsize = dtype.itemsize();
  if (place.offset % itemsize != 0) {
    throw ValueError(message("offset {} is not a multiple of {}, the item size of {}", place.offset,
                             itemsize, dtype));
  }
  const int64_t bytes = detail::checked_size(shape, itemsize) * itemsize;
  detail::BufferRef buffer = runtime->allocate(0);
  if (bytes > 0) {
    // A binding starts at the aligned offset below.
    const int64_t lead = place.offset % runtime->capabilities().binding_alignment;
    runtime->check_bindable(detail::checked_add(lead, bytes));
    buffer = detail::BufferRef::adopt(new detail::gpu::DeviceBuffer(driver->borrow(place, bytes)));
  }
  return Array(
      detail::make_constant(dtype, detail::Layout(shape), std::move(buffer), backend_of(device)));
}

Signal copy_to(const ArrayLike& a, const BufferPlace& place) {
  const OpScope scope("vulkan::copy_to");
  const Array array = a.array();
  VulkanDriver& driver = *Adopted(array.device()).driver;
  driver.check_signals();
  check_handle(place.buffer, "buffer");
  if (array.size() > 0) {
    const Array elements = settled(array, 1);
    const Range from = range_of(elements);
    driver.copy(from, driver.borrow(place, from.bytes));
  }
  return driver.publish();
}

Export share(const ArrayLike& a) {
  const OpScope scope("vulkan::share");
  const Array array = a.array();
  const auto [runtime, driver] = Adopted(array.device());
  driver->check_signals();
  Export result;
  if (array.size() > 0) {
    // A buffer with a second reference is never written in place.
    result.elements_ = settled(array, runtime->capabilities().binding_alignment);
    const Range range = range_of(result.elements_);
    result.buffer = detail::gpu::vulkan::memory_of(range).buffer;
    result.offset = range.offset;
    result.size = range.bytes;
  }
  result.signal = driver->publish();
  return result;
}

}  // namespace weft::vulkan
