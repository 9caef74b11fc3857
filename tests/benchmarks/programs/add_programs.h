#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/programs/sizes.h"

namespace weft::benchmarks {

using SizeOf = std::function<std::optional<Size>(std::string_view program)>;

// Registers each program that `size_of` gives a size, as "plain/KIND/NAME" and "jit/KIND/NAME".
void add_programs(const Options& options, const SizeOf& size_of);

}  // namespace weft::benchmarks
