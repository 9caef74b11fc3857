#include "weft/ops/math/math.h"

#include <iomanip>
#include <iostream>

namespace np = weft;

int main() {
  const np::Array a = np::arange(200'000.0).reshape({4, -1}) / 200'000;
  // GCC 12 could take these braces for an axis.
  const np::Array spread = np::std(np::sum(np::exp(a * a), 1), {.ddof = 1});
  const np::Array product = np::max(np::matmul(a, a.T()));
  std::cout << std::setprecision(9) << spread.item<double>() << ' ' << product.item<double>();
}
