#include "weft/tools/cli/devices.h"

#include <ostream>

#include "weft/array/device.h"

namespace weft::detail::cli {

void list_devices(std::ostream& out) {
  for (int index = 0; const Device device : devices()) {
    out << device;
    if (device != Device::cpu()) out << ' ' << index++ << ": " << device.description();
    out << '\n';
  }
}

}  // namespace weft::detail::cli
