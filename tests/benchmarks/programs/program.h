#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/generation/random.h"

namespace weft::benchmarks {

namespace np = weft;

using random::Generator;
using Inputs = std::vector<Array>;
using Results = std::vector<Array>;

// A whole program, as a user would write it. Each *_twins.py has a function of the same name, and
// sizes.cc has its extents and its number of steps.
struct Program {
  std::string_view name;
  std::function<Inputs(Generator& rng, const std::vector<int64_t>& extents)> make_inputs;
  std::function<Results(Inputs inputs, int steps)> run;
  size_t state_count = 0;
};

template <class Parameter>
Parameter argument_at(size_t position, const Inputs& inputs, int steps) {
  if constexpr (std::same_as<Parameter, int>) {
    return steps;
  } else if constexpr (std::same_as<Parameter, std::span<const Array>>) {
    return std::span(inputs).subspan(position);
  } else {
    return inputs.at(position);
  }
}

// `run` has a parameter for each input. Its last may instead be an `int`, for the number of steps,
// or a span, for the remaining inputs.
template <class... Extents, class... Parameters>
Program program(std::string_view name, Inputs (*make_inputs)(Generator&, Extents...),
                Results (*run)(Parameters...)) {
  return [=]<size_t... kExtent, size_t... kParameter>(std::index_sequence<kExtent...>,
                                                      std::index_sequence<kParameter...>) {
    return Program{name,
                   [=](Generator& rng, const std::vector<int64_t>& extents) {
                     return make_inputs(rng, extents.at(kExtent)...);
                   },
                   [=](const Inputs& inputs, int steps) {
                     return run(argument_at<Parameters>(kParameter, inputs, steps)...);
                   }};
  }(std::index_sequence_for<Extents...>(), std::index_sequence_for<Parameters...>());
}

// For a program whose first `count` results are the first inputs of its next call. Its twins update
// those in place.
inline Program with_state(size_t count, Program program) {
  program.state_count = count;
  return program;
}

// Each kind's name, and its programs.
std::vector<std::pair<std::string, std::vector<Program>>> kinds();

std::vector<Program> elementwise_programs();
std::vector<Program> stencil_programs();
std::vector<Program> short_axis_programs();
std::vector<Program> small_loop_programs();
std::vector<Program> indexing_programs();
std::vector<Program> product_programs();
std::vector<Program> attention_programs();
std::vector<Program> convolution_programs();
std::vector<Program> small_factorisation_programs();
std::vector<Program> large_factorisation_programs();
std::vector<Program> spectral_programs();
std::vector<Program> fourier_programs();

}  // namespace weft::benchmarks
