// Times weft alone on each program, as "plain/KIND/NAME" and "jit/KIND/NAME".
// `--benchmark_filter=REGEX` chooses among those, and `--benchmark_min_time=10s` suits a profiler.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weft/graph/jit.h"
#include "weft/tests/benchmarks/harness.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/sizes.h"

namespace weft::benchmarks {
namespace {

std::vector<std::pair<std::string, std::vector<Program>>> kinds() {
  return {{"elementwise", elementwise_programs()},
          {"stencils", stencil_programs()},
          {"short_axes", short_axis_programs()},
          {"small_loops", small_loop_programs()},
          {"indexing", indexing_programs()},
          {"products", product_programs()},
          {"attention", attention_programs()},
          {"convolution", convolution_programs()},
          {"small_factorisations", small_factorisation_programs()},
          {"large_factorisations", large_factorisation_programs()},
          {"spectral", spectral_programs()}};
}

Prepared<Results> prepare(const Program& program, const Size& size) {
  Generator rng(0);
  Inputs inputs = program.make_inputs(rng, size.extents);
  eval(inputs);
  const auto work = [program, inputs, steps = size.steps]() mutable {
    Results results = program.run(inputs, steps);
    std::copy_n(results.begin(), program.state_count, inputs.begin());
    return results;
  };
  if (size.steps > 0) inputs.push_back(array(size.steps));  // For the peers.
  return {inputs, work};
}

Program jitted(Program program) {
  program.run = jit(program.run);
  return program;
}

void add_programs(const Options& options) {
  for (const auto& [kind, programs] : kinds()) {
    for (const Program& program : programs) {
      const std::string name = kind + "/" + std::string(program.name);
      const Size& size = size_of(program.name, options.variant.value_or("large"));
      add_benchmark("plain/" + name, options, [=] { return prepare(program, size); });
      add_benchmark("jit/" + name, options, [=] { return prepare(jitted(program), size); });
    }
  }
}

}  // namespace
}  // namespace weft::benchmarks

int main(int argc, char** argv) {
  benchmark::AddCustomContext("weft_threads", std::to_string(weft::get_context().threads));
  return weft::benchmarks::run_benchmarks(argc, argv, weft::benchmarks::add_programs);
}
