// Times each row on the CPU, and the limits of the machine.

#include <benchmark/benchmark.h>

#include <string>

#include "weft/array/cpu/runtime/simd_target.h"
#include "weft/tests/benchmarks/limits.h"
#include "weft/tests/benchmarks/run_rows.h"

namespace np = weft;

int main(int argc, char** argv) {
  benchmark::AddCustomContext("weft_threads", std::to_string(np::get_context().threads));
  benchmark::AddCustomContext("weft_simd", std::string(np::detail::cpu::simd_target_name()));
  np::benchmarks::register_limits();
  return np::benchmarks::run_rows(argc, argv, np::benchmarks::rows());
}
