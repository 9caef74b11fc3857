#include "weft/array/device.h"

#include <cstdlib>
#include <ostream>
#include <string>

#include "weft/array/cpu/backend.h"
#include "weft/array/runtime/gpu_registry.h"
#include "weft/array/types/message.h"

namespace weft {
namespace {

using detail::message;

struct DeviceList {
  std::vector<Device> devices = {Device::cpu()};
  std::string missing = "no GPU back end is linked; depend on @weft//gpu/vulkan";
};

DeviceList enumerate_devices() {
  DeviceList found;
  for (const detail::GpuLister list : detail::gpu_listers()) {
    try {
      for (detail::Backend* backend : list()) found.devices.emplace_back(*backend);
    } catch (const DeviceError& error) {
      found.missing = error.what();
    }
  }
  return found;
}

// "Vulkan 0: llvmpipe". The GPUs are counted from zero.
std::string listing(const std::vector<Device>& devices) {
  std::string text = "CPU";
  for (size_t i = 1; i < devices.size(); ++i) {
    text += message(", {} {}: {}", devices[i].name(), i - 1, devices[i].description());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

}  // namespace

Device Device::cpu() { return Device(detail::cpu::backend()); }

Device Device::gpu() {
  const auto [devices, missing] = enumerate_devices();
  if (devices.size() == 1) throw DeviceError(message("there is no GPU: {}", missing));
  const char* variable = std::getenv("WEFT_DEVICE");
  const std::string wanted = lower_case(variable != nullptr ? variable : "");
  const bool is_index = !wanted.empty() && wanted.find_first_not_of("0123456789") == wanted.npos;
  for (size_t i = 1; i < devices.size(); ++i) {
    const bool matches = is_index
                             ? wanted == std::to_string(i - 1)
                             : lower_case(devices[i].description()).find(wanted) != wanted.npos;
    if (matches) return devices[i];
  }
  throw DeviceError(
      message("WEFT_DEVICE={:?} is no GPU; the devices are {}", variable, listing(devices)));
}

Device Device::named(std::string_view name) {
  const std::string wanted = lower_case(name);
  if (wanted == "cpu") return cpu();
  if (wanted == "gpu") return gpu();
  const std::vector<Device> known = devices();
  for (const Device device : known) {
    if (lower_case(device.name()) != wanted) continue;
    const Device preferred = gpu();
    return preferred.name() == device.name() ? preferred : device;
  }
  throw DeviceError(
      message("no back end for device {:?} is linked; the devices are {}", name, listing(known)));
}

std::string_view Device::name() const { return backend_->traits().name; }

std::string_view Device::description() const { return backend_->traits().description; }

std::ostream& operator<<(std::ostream& stream, Device device) { return stream << device.name(); }

std::vector<Device> devices() { return enumerate_devices().devices; }

}  // namespace weft
