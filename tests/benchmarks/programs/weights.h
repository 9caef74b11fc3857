#pragma once

#include <cmath>
#include <cstdint>

#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {

// Of the heads in the language models.
inline constexpr int64_t kHeadWidth = 48;

// A matrix whose product with standard normal rows is about standard normal.
inline Array dense_weights(Generator& rng, int64_t inputs, int64_t outputs) {
  return rng.normal({inputs, outputs}, {.scale = 1 / std::sqrt(inputs)});
}

}  // namespace weft::benchmarks
