#include "weft/array/device.h"

#include <ostream>
#include <string>

#include "weft/array/core/backend.h"
#include "weft/array/core/message.h"
#include "weft/array/cpu/backend.h"

namespace weft {

Device Device::cpu() { return Device(detail::cpu::backend()); }

Device Device::gpu() { return named("GPU"); }

Device Device::named(std::string_view name) {
  std::string known;
  for (const Device device : devices()) {
    if (device.name() == name) return device;
    known.append(known.empty() ? "" : ", ").append(device.name());
  }
  throw DeviceError(
      detail::message("no back end for device {:?} is linked; the devices are: {}", name, known));
}

std::string_view Device::name() const { return backend_->name(); }

std::ostream& operator<<(std::ostream& stream, Device device) { return stream << device.name(); }

std::vector<Device> devices() { return {Device::cpu()}; }

}  // namespace weft
