// The twin of with_xtensor.cc.

#include <iostream>

#include "weft/array/array.h"
#include "weft/ops/math/math.h"

namespace np = weft;

int main() {
  const np::Array x = np::arange(12.0).reshape({3, 4});
  const np::Array centred = x - np::mean(x, 0);
  const np::Array scaled = centred / np::std(x, 0);
  const np::Array exps = np::exp(scaled - np::amax(scaled, 1, {.keepdims = true}));
  const np::Array shares = exps / np::sum(exps, 1, {.keepdims = true});
  const np::Array waves = np::sin(x) * np::cos(x) + np::sqrt(x);
  std::cout << shares << '\n';
  std::cout << np::cumsum(waves, 1) << '\n';
  std::cout << np::argmax(np::clip(waves, 0.0, 2.0), 1) << '\n';
}
