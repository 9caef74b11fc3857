// Times the generation of code: how much longer each program's first run with generated code takes
// than its second, on small inputs and with the full number of steps.

#include <fmt/format.h>

#include <chrono>

#include "weft/array/cpu/codegen/policy.h"
#include "weft/graph/jit.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/sizes.h"

namespace weft::benchmarks {
namespace {

namespace codegen = detail::cpu::codegen;

void time_generation(const Program& program) {
  const Size& size = size_of(program.name, "small");
  Generator rng(0);
  codegen::set_policy(codegen::Policy::kNever);
  const Inputs inputs = program.make_inputs(rng, size.extents);
  eval(inputs);
  const auto planned = jit(program.run);
  const auto microseconds = [&] {
    const auto start = std::chrono::steady_clock::now();
    planned(inputs, size_of(program.name, "large").steps);
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
  };
  microseconds();
  reset_stats();
  codegen::set_policy(codegen::Policy::kAlways);
  const double first = microseconds();
  const double extra = first - microseconds();
  if (const int64_t kernels = stats().generated_kernels; kernels > 0) {
    fmt::print("| {} | {} | {:.0f} | {:.0f} |\n", program.name, kernels, extra,
               extra / static_cast<double>(kernels));
  }
}

}  // namespace
}  // namespace weft::benchmarks

int main() {
  fmt::print("| program | kernels | µs | µs a kernel |\n|---|--:|--:|--:|\n");
  for (const auto& [kind, programs] : weft::benchmarks::kinds()) {
    for (const auto& program : programs) weft::benchmarks::time_generation(program);
  }
}
