#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/manipulation/manipulation.h"

namespace examples {

// Solves Lotka and Volterra's equations for the rates (a, b, c, d):
//
//   prey' = prey * (a - b * predators)      predators' = predators * (d * prey - c)
//
// Gives a row of (prey, predators) for each of `times`, the first of which is `start`. It takes one
// step of the classical Runge-Kutta method from each time to the next.
inline weft::Array populations(const weft::Array& rates, const weft::Array& start,
                               const weft::Array& times) {
  const weft::Array alone = weft::stack({rates(0), -rates(2)});
  const weft::Array meeting = weft::stack({-rates(1), rates(3)});
  const auto slope = [&](const weft::Array& y) { return y * (alone + meeting * weft::flip(y)); };

  std::vector<weft::Array> rows = {start};
  for (int64_t i = 1; i < times.size(); ++i) {
    const weft::Array h = times(i) - times(i - 1);
    const weft::Array y = rows.back();
    const weft::Array k1 = slope(y);
    const weft::Array k2 = slope(y + h / 2 * k1);
    const weft::Array k3 = slope(y + h / 2 * k2);
    const weft::Array k4 = slope(y + h * k3);
    rows.push_back(y + h / 6 * (k1 + 2 * (k2 + k3) + k4));
  }
  return weft::stack(rows);
}

}  // namespace examples
