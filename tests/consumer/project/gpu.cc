#include <iomanip>
#include <iostream>

#include "weft/ops/math/math.h"

namespace np = weft;

int main() {
  const np::Array x = np::arange(1000.0).to(np::Device::gpu());
  const np::Array total = np::sum(np::sqrt(x));
  std::cout << total.device() << ' ' << std::setprecision(9) << total.item<double>();
}
