#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/ops/registry/function.h"

namespace weft::testing {

// Why a call cannot pass every check as it is.
enum class Limit : uint8_t {
  kNone,
  kShapeFromData,      // `jit` and `vmap` must refuse it.
  kNoDerivative,       // `grad` must refuse it.
  kUnspecifiedValues,  // Only its shape and dtype count.
  kRandom,             // Under `vmap` it draws other numbers than a loop.
  kNoNumbers,          // Its result is a struct without arrays, or an array of strings.
};

struct Sample {
  std::string arguments;  // In the notation of Call.
  Limit limit;
};

// The calls listed for a function. For one that is not listed and requires only arrays, calls made
// from its parameters. Otherwise none. A short walk takes only the first, so that one is typical.
std::vector<Sample> samples_of(const detail::registry::Function& function);

}  // namespace weft::testing
