#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "weft/array/base/function_ref.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail {

// What `explain` returns. `inside` gives the lines for the plans that a primitive holds, if any.
std::string to_string(const Plan& plan, FunctionRef<std::string(const Primitive&)> inside);

// A kernel in a few words: "3 passes by rows over (512, 1000)".
std::string headline(const Kernel& kernel);

// The calls that a launch comes from, each after its cell if it has one: "max, head: Dense".
std::string to_string(std::span<const Origin> origins);

// The bytes that a kernel reads from memory and writes to it, each counted once.
struct Traffic {
  int64_t read = 0;
  int64_t written = 0;
};
Traffic traffic_of(const Kernel& kernel);

// "0 B", "4.1 kB", "12.0 MB".
std::string format_bytes(int64_t bytes);

}  // namespace weft::detail
