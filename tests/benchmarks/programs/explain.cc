// Prints the plan of each program that is named, and then the profile of some runs, plain and under
// jit.

#include <iostream>
#include <span>
#include <string_view>

#include "weft/graph/explain.h"
#include "weft/graph/jit.h"
#include "weft/graph/profile.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/sizes.h"

namespace weft::benchmarks {
namespace {

constexpr int kRuns = 20;

void show(const Program& program) {
  const Size& size = size_of(program.name, "large");
  Generator rng(0);
  const Inputs inputs = program.make_inputs(rng, size.extents);
  eval(inputs);
  std::cout << explain(program.run, inputs, size.steps);
  for (const auto& run : {program.run, decltype(program.run)(jit(program.run))}) {
    const auto repeat = [&] {
      for (int i = 0; i < kRuns; ++i) eval(run(inputs, size.steps));
    };
    repeat();
    const Profile profile;
    repeat();
    std::cout << '\n' << profile;
  }
}

}  // namespace
}  // namespace weft::benchmarks

int main(int argc, char** argv) {
  for (const std::string_view name : std::span(argv, argc).subspan(1)) {
    for (const auto& [kind, programs] : weft::benchmarks::kinds()) {
      for (const auto& program : programs) {
        if (program.name == name) weft::benchmarks::show(program);
      }
    }
  }
}
