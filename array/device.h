#pragma once

#include <iosfwd>
#include <string_view>
#include <vector>

namespace weft {
namespace detail {
class Backend;
}  // namespace detail

// Where an array lives and its operations run.
class Device {
 public:
  explicit Device(detail::Backend& backend) : backend_(&backend) {}

  static Device cpu();
  // The first GPU of `devices()`, or the one that WEFT_DEVICE picks: by its index there, or by a
  // part of its description. If there is none, a DeviceError says what is missing.
  static Device gpu();
  // "GPU", or the `name` of a device. Any other is a DeviceError that lists what there is.
  static Device named(std::string_view name);

  // The kind of device: "CPU", "Vulkan" or "WebGPU".
  std::string_view name() const;
  // Which one it is, such as the model of the card.
  std::string_view description() const;

  friend bool operator==(Device a, Device b) = default;
  friend std::ostream& operator<<(std::ostream& stream, Device device);
  friend detail::Backend& backend_of(Device device) { return *device.backend_; }

 private:
  detail::Backend* backend_;
};

// Every device that this program can use: the CPU, then real cards, then software ones.
std::vector<Device> devices();

}  // namespace weft
