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
  // The first GPU, or a DeviceError if there is none.
  static Device gpu();
  // "CPU" or "GPU". A name that no linked back end has is a DeviceError that lists what there is.
  static Device named(std::string_view name);

  std::string_view name() const;

  friend bool operator==(Device a, Device b) = default;
  friend std::ostream& operator<<(std::ostream& stream, Device device);
  friend detail::Backend& backend_of(Device device) { return *device.backend_; }

 private:
  detail::Backend* backend_;
};

// Every device that this program can use.
std::vector<Device> devices();

}  // namespace weft
