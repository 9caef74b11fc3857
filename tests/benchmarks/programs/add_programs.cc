#include "weft/tests/benchmarks/programs/add_programs.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "weft/graph/jit.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs inputs_of(const Program& program, const Size& size) {
  Generator rng(0);
  Inputs inputs = program.make_inputs(rng, size.extents);
  eval(inputs);
  return inputs;
}

Prepared<Results> prepare(const Program& program, const Size& size) {
  Inputs saved = inputs_of(program, size);
  // A state is handed from call to call, with no other reference to it.
  Inputs first = program.state_count > 0 ? inputs_of(program, size) : saved;
  if (size.steps > 0) saved.push_back(array(size.steps));  // For the peers.
  return {saved, [program, inputs = std::move(first), steps = size.steps]() mutable {
            Inputs given = inputs;
            std::fill_n(inputs.begin(), program.state_count, Array());
            Results results = program.run(std::move(given), steps);
            std::copy_n(results.begin(), program.state_count, inputs.begin());
            return results;
          }};
}

Program jitted(Program program) {
  program.run = jit(program.run);
  return program;
}

}  // namespace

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
          {"spectral", spectral_programs()},
          {"fourier", fourier_programs()}};
}

void add_programs(const Options& options, const SizeOf& size_of) {
  for (const auto& [kind, programs] : kinds()) {
    for (const Program& program : programs) {
      const std::optional<Size> size = size_of(program.name);
      if (!size) continue;
      const std::string name = kind + "/" + std::string(program.name);
      add_benchmark("plain/" + name, options, [=] { return prepare(program, *size); });
      add_benchmark("jit/" + name, options, [=] { return prepare(jitted(program), *size); });
    }
  }
}

}  // namespace weft::benchmarks
