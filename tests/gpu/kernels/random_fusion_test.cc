// Random programs with several results give the CPU's, however their passes are fused.

#include <gtest/gtest.h>

#include "weft/tests/gpu/kernels/on_both.h"
#include "weft/tests/graph/random_program.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

TEST(RandomFusionTest, ProgramsGiveTheResultsOfTheCpu) {
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    dispatches_of(program_of(seed), RandomProgram::inputs(seed, /*small=*/seed % 6 == 5), 1e-4);
  }
}

TEST(RandomFusionTest, GradientsGiveTheResultsOfTheCpu) {
  for (int seed = 0; seed < 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    dispatches_of(np::grad(loss_around(program_of(seed))),
                  RandomProgram::inputs(seed, /*small=*/true), 1e-3);
  }
}

}  // namespace
}  // namespace weft::testing
