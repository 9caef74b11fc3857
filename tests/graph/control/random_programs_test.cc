// Random nested programs, run by scan, cond and the rest on the context's device, against the same
// programs unrolled on the CPU. A failure prints the program, and the smallest part that still
// fails. `--test_env=WEFT_SEED=7` runs one seed alone.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "weft/ops/generation/random.h"
#include "weft/tests/graph/control/interpreter.h"
#include "weft/tests/graph/control/program.h"
#include "weft/tests/graph/control/transforms.h"
#include "weft/tests/support/long_form.h"

namespace weft::testing {
namespace {

// Relative to the largest expected magnitude in an array, or to 1.
constexpr double kSameBits = 0;
constexpr double kFloat64Error = 1e-10;
constexpr double kDifferenceError = 1e-6;
constexpr double kFloat32Error = 1e-3;

// Throws if it fails.
using Check = std::function<void(const Program&)>;

bool on_cpu() { return get_context().device == Device::cpu(); }

// The most precise that the device has.
Precision best_precision() {
  try {
    zeros(1, float64);
    return Precision::numpy;
  } catch (const DTypeError&) {
    return Precision::single;
  }
}

void require_near(const Variables& actual, const Variables& expected, double error,
                  const std::string& what) {
  if (error != kSameBits && get_context().precision == Precision::single) error = kFloat32Error;
  if (names_in(actual) != names_in(expected)) throw std::runtime_error(what + ": other results");
  for (const auto& [name, value] : actual) {
    const Array& reference = expected.at(name);
    const bool is_float = reference.dtype().kind() == 'f';
    const DType dtype = is_float ? array(0.0).dtype() : array(0).dtype();
    if (value.shape() != reference.shape() || value.dtype() != dtype ||
        value.device() != get_context().device) {
      throw std::runtime_error(
          fmt::format("{}: {} has another shape, dtype or device", what, name));
    }
    const std::vector<double> got = value.to_vector<double>();
    const std::vector<double> wanted = reference.to_vector<double>();
    double scale = 1;
    for (const double x : wanted) scale = std::max(scale, std::abs(x));
    const auto [a, b] = std::ranges::mismatch(got, wanted, [&](double x, double y) {
      if (error == kSameBits || !is_float) return x == y && std::signbit(x) == std::signbit(y);
      return std::isfinite(scale) && std::abs(x - y) <= error * scale;
    });
    if (a == got.end()) continue;
    throw std::runtime_error(fmt::format("{}: element {} of {} is {}, and should be {}", what,
                                         a - got.begin(), name, *a, *b));
  }
}

// A program in both of its forms.
struct Pair {
  Function by_constructs;
  Function unrolled;
};

Pair pair_for(const Program& program) {
  return {[&](const Variables& x) { return run_by_constructs(program.block, x); },
          [&](const Variables& x) { return run_unrolled(program.block, x); }};
}

// Every call starts from the same state of the generator.
Function seeded(const Function& f) {
  return [=](const Variables& inputs) {
    random::seed(1);
    return f(inputs);
  };
}

// Adds the draw that comes next, which shows where `f` left the generator.
Function with_next_draw(const Function& f) {
  return [=](const Variables& inputs) {
    const Variables results = seeded(f)(inputs);
    return updated(results, {{"the next draw", rand(1, float32).astype(array(0.0).dtype())}});
  };
}

Variables reference(const Function& f, const Program& program,
                    Precision precision = Precision::numpy) {
  const ScopedContext context({.device = Device::cpu(), .precision = precision});
  return f(inputs_of(program));
}

void check_values(const Program& program) {
  const Precision precision = program.seed % 2 == 0 ? Precision::single : best_precision();
  const ScopedContext context({.precision = precision});
  const double error = on_cpu() ? kSameBits : kFloat64Error;
  const auto [by_constructs, unrolled] = pair_for(program);
  const Function planned = by_jit(by_constructs);

  // The second inputs take other branches through the same plans.
  Program other = program;
  other.seed = ~program.seed;
  for (const Program& source : {program, other}) {
    const Variables expected = reference(with_next_draw(unrolled), source, precision);
    const Variables inputs = inputs_of(source);
    require_near(with_next_draw(by_constructs)(inputs), expected, error, "plain");
    require_near(with_next_draw(planned)(inputs), expected, error, "jit");
    require_near(inputs, inputs_of(source), kSameBits, "the inputs afterwards");
  }
}

void check_vmap(const Program& program) {
  const auto [by_constructs, unrolled] = pair_for(program);
  require_near(by_vmap(by_constructs, program.seed)(inputs_of(program)),
               reference(by_slices(unrolled, program.seed), program), kFloat64Error, "vmap");
}

void check_jvp(const Pair& pair, const Program& program, uint32_t choice) {
  require_near(seeded(by_jvp(pair.by_constructs, choice))(inputs_of(program)),
               reference(by_differences(seeded(pair.unrolled), choice), program), kDifferenceError,
               "jvp against finite differences");
}

// Finite differences give one projection of the gradient, and the unrolled program all of it.
void check_grad(const Pair& pair, const Program& program, uint32_t choice) {
  const Variables inputs = inputs_of(program);
  const Variables actual = with_next_draw(by_grad(pair.by_constructs, choice))(inputs);
  require_near(projected(actual, inputs, choice),
               reference(by_differences(loss_of(seeded(pair.unrolled)), choice), program),
               kDifferenceError, "grad against finite differences");
  require_near(actual, reference(with_next_draw(by_grad(pair.unrolled, choice)), program),
               kFloat64Error, "grad against the unrolled program's");
}

using Transform = Function (*)(const Function&, uint32_t choice);
using DerivativeCheck = void (*)(const Pair&, const Program&, uint32_t choice);

Check first_order(DerivativeCheck check) {
  return [=](const Program& program) { check(pair_for(program), program, program.seed); };
}

Check second_order(DerivativeCheck check_outer, Transform inner) {
  return [=](const Program& program) {
    const auto [by_constructs, unrolled] = pair_for(program);
    check_outer({inner(by_constructs, program.seed), inner(unrolled, program.seed)}, program,
                ~program.seed);
  };
}

// A transform, and what stands for it around the unrolled program.
struct Layer {
  std::string name;
  Transform transform;
  Transform plainly;
};

Function unchanged(const Function& f, uint32_t) { return f; }

const Layer kJit = {"jit", [](const Function& f, uint32_t) { return by_jit(f); }, unchanged};
const Layer kCheckpoint = {"checkpoint",
                           [](const Function& f, uint32_t) { return by_checkpoint(f); }, unchanged};
const Layer kVmap = {"vmap", by_vmap, by_slices};
const Layer kJvp = {"jvp", by_jvp, by_jvp};
const Layer kGrad = {"grad", by_grad, by_grad};

// Applies two or three of `layers`, which the seed picks.
Check in_some_order(const std::vector<Layer>& layers) {
  return [=](const Program& program) {
    std::mt19937 engine(program.seed + 1'000'000);
    auto [by_constructs, unrolled] = pair_for(program);
    std::string what = "the program";
    for (uint32_t count = 2 + engine() % 2; count > 0; --count) {
      const Layer& layer = layers[engine() % layers.size()];
      const uint32_t choice = engine();
      by_constructs = layer.transform(by_constructs, choice);
      unrolled = layer.plainly(unrolled, choice);
      what = fmt::format("{} of {}", layer.name, what);
    }
    try {
      require_near(seeded(by_constructs)(inputs_of(program)), reference(seeded(unrolled), program),
                   kFloat64Error, "against the unrolled program");
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", what, error.what()));
    }
  };
}

std::optional<std::string> failure_of(const Check& check, const Program& program) {
  try {
    check(program);
    return none;
  } catch (const std::exception& error) {
    return error.what();
  }
}

// `count` is the number of programs in the short form on the CPU. A GPU needs new shaders for each.
void check_programs(uint32_t count, Features features, const Check& check) {
  constexpr int kMostFailures = 3;
  const ScopedContext context({.precision = best_precision()});
  count = count * (runs_long_form() ? 10 : 1) / (on_cpu() ? 1 : 50);
  const char* only = std::getenv("WEFT_SEED");
  const uint32_t first = only != nullptr ? std::stoul(only) : 0;
  const uint32_t end = only != nullptr ? first + 1 : count;
  int failures = 0;
  for (uint32_t seed = first; seed < end && failures < kMostFailures; ++seed) {
    const Program program = random_program(seed, features);
    // Printed first, in case of a crash.
    std::cout << (only != nullptr ? to_string(program) : fmt::format("{} ", seed)) << std::flush;
    const std::optional<std::string> failure = failure_of(check, program);
    if (!failure) continue;
    ++failures;
    ADD_FAILURE() << *failure << "\n" << to_string(program);
    const Program least =
        shrink(program, [&](const Program& part) { return failure_of(check, part).has_value(); });
    std::cout << "Shrunk: " << failure_of(check, least).value_or("") << "\n" << to_string(least);
  }
  std::cout << "\n";
}

constexpr Features kEverything;
constexpr Features kReversible = {.while_loops = false};
// A loop under vmap draws from a stream of its own.
constexpr Features kMappable = {.draws = false};
constexpr Features kMappableAndReversible = {.while_loops = false, .draws = false};

TEST(RandomProgramTest, HasTheUnrolledValuesPlainAndUnderJit) {
  check_programs(300, kEverything, check_values);
}

TEST(RandomProgramTest, VmapAgreesWithALoopOverSlices) {
  check_programs(300, kMappable, check_vmap);
}

TEST(RandomProgramTest, JvpAgreesWithFiniteDifferences) {
  check_programs(200, kEverything, first_order(check_jvp));
}

TEST(RandomProgramTest, GradAgreesWithFiniteDifferences) {
  check_programs(200, kReversible, first_order(check_grad));
}

TEST(RandomProgramTest, JvpOfJvpAgreesWithFiniteDifferences) {
  check_programs(100, kEverything, second_order(check_jvp, by_jvp));
}

TEST(RandomProgramTest, JvpOfGradAgreesWithFiniteDifferences) {
  check_programs(100, kReversible, second_order(check_jvp, by_grad));
}

TEST(RandomProgramTest, GradOfJvpAgreesWithFiniteDifferences) {
  check_programs(100, kReversible, second_order(check_grad, by_jvp));
}

TEST(RandomProgramTest, GradOfGradAgreesWithFiniteDifferences) {
  check_programs(100, kReversible, second_order(check_grad, by_grad));
}

TEST(RandomProgramTest, TransformsNestInAnyOrder) {
  check_programs(150, kMappableAndReversible,
                 in_some_order({kJit, kCheckpoint, kVmap, kVmap, kJvp, kGrad, kGrad}));
}

TEST(RandomProgramTest, TransformsNestAroundWhileLoops) {
  check_programs(100, kMappable, in_some_order({kJit, kCheckpoint, kVmap, kVmap, kJvp}));
}

TEST(RandomProgramTest, TransformsNestAroundDraws) {
  check_programs(100, kReversible, in_some_order({kJit, kCheckpoint, kJvp, kGrad}));
}

}  // namespace
}  // namespace weft::testing
