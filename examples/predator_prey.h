#pragma once

#include <utility>

#include "weft/array/array.h"
#include "weft/graph/loops.h"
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

  const auto advance = [&](const weft::Array& y, const weft::Array& h) {
    const weft::Array k1 = slope(y);
    const weft::Array k2 = slope(y + h / 2 * k1);
    const weft::Array k3 = slope(y + h / 2 * k2);
    const weft::Array k4 = slope(y + h * k3);
    const weft::Array next = y + h / 6 * (k1 + 2 * (k2 + k3) + k4);
    return std::pair(next, next);  // The carry for the next step, and this step's row.
  };
  const weft::Array intervals = times(weft::slice(1, weft::none)) - times(weft::slice(-1));
  return weft::vstack({start, weft::scan(advance, start, intervals).second});
}

}  // namespace examples
