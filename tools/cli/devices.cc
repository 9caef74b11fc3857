#include "weft/tools/cli/devices.h"

#include <ostream>

#include "weft/array/device.h"

namespace weft::detail::cli {

void list_devices(std::ostream& out) {
  for (const Device device : devices()) out << device << '\n';
}

}  // namespace weft::detail::cli
