// Generated code must give the interpreter's bits and errors. WEFT_SIMD chooses the instruction
// set.

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <optional>

#include "weft/array/cpu/codegen/policy.h"
#include "weft/array/prim.h"
#include "weft/graph/jit.h"
#include "weft/tests/array/cpu/codegen/random_program.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace codegen = detail::cpu::codegen;
namespace prim = detail::prim;
using codegen::Policy;
using detail::ScalarOp;

using Function = std::function<Arrays(const Arrays&)>;

int seeds(int usually) { return std::getenv("WEFT_FULL") != nullptr ? 8 * usually : usually; }

// Nothing if it finds a bad value.
std::optional<Arrays> outcome(const Function& planned, const Arrays& inputs, Policy policy,
                              int threads) {
  const ScopedContext scope({.threads = threads});
  codegen::set_policy(policy);
  try {
    Arrays results = planned(inputs);
    codegen::set_policy(Policy::kNever);
    for (Array& result : results) eval(result = without_nans(result));
    return results;
  } catch (const ValueError&) {
    return std::nullopt;
  } catch (const IndexError&) {
    return std::nullopt;
  }
}

class GeneratedCodeTest : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_GT(finished_, 4 * failed_) << "too few programs ran to their end";
    if (codegen::native_target()) EXPECT_GT(stats().generated_kernels - generated_, finished_ / 8);
  }

  static void expect_bits(const Arrays& results, const Arrays& expected) {
    for (size_t i = 0; i < results.size(); ++i) {
      EXPECT_THAT(results[i], HasBitsOf(expected[i])) << "result " << i;
    }
  }

  // Returns the interpreter's outcome.
  std::optional<Arrays> expect_same(const Function& function, const Arrays& inputs,
                                    int threads = 1) {
    const Function planned = jit(function);
    const std::optional<Arrays> generated = outcome(planned, inputs, Policy::kAlways, threads);
    std::optional<Arrays> interpreted = outcome(planned, inputs, Policy::kNever, 1);
    EXPECT_EQ(generated.has_value(), interpreted.has_value());
    ++(generated ? finished_ : failed_);
    if (generated && interpreted) expect_bits(*generated, *interpreted);
    return interpreted;
  }

  void expect_same_for_seeds(int count, int64_t size, int threads, bool is_straight,
                             const std::function<Arrays(RandomProgram)>& write) {
    const Arrays inputs[] = {make_inputs(size, 9), make_inputs(size, 3000)};
    for (int seed = 0; seed < seeds(count) && !HasFailure(); ++seed) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed);
      const ScopedContext scope(
          {.precision = seed % 4 == 1 ? Precision::single : Precision::numpy});
      const auto function = [&](const Arrays& all) { return write(RandomProgram(seed, all)); };
      const std::optional<Arrays> fused = expect_same(function, inputs[seed % 2], threads);
      const auto stepwise = [&](const Arrays& all) {
        return write(RandomProgram(seed, all).stepwise());
      };
      // This also finds bad values that nothing uses.
      const std::optional<Arrays> unfused =
          is_straight ? outcome(stepwise, inputs[seed % 2], Policy::kNever, 1) : std::nullopt;
      if (fused && unfused) expect_bits(*fused, *unfused);
    }
  }

 private:
  int finished_ = 0;
  int failed_ = 0;
  int64_t generated_ = stats().generated_kernels;
};

TEST_F(GeneratedCodeTest, EveryOpOnEveryDType) {
  const ScopedContext scope({.precision = Precision::numpy});
  const Arrays inputs = make_inputs(1501, 2);
  for (const Array& x : inputs) {
    const Arrays pair = {x, detail::contiguous(without_nans(prim::flip_axis(x, 0)))};
    for (const DType to : kDTypes) {
      SCOPED_TRACE(::testing::Message() << "cast of " << x.dtype() << " to " << to);
      expect_same([&](const Arrays& in) { return Arrays{prim::cast(in[0], to)}; }, pair);
    }
    for (const auto& [op, name, arity, rule] : detail::kBackendOps) {
      if (rule == detail::TypeRule::kExplicit) continue;
      SCOPED_TRACE(::testing::Message() << name << " of " << x.dtype());
      const auto apply = [&](const Arrays& in) {
        return Arrays{arity == 1 ? prim::map(op, in[0]) : prim::map(op, in[0], in[1])};
      };
      try {
        expect_same(apply, pair);
      } catch (const DTypeError&) {  // NOLINT(bugprone-empty-catch): the op takes no such dtype.
      }
    }
  }
}

TEST_F(GeneratedCodeTest, Int32OverflowsAtTheSameValues) {
  const int32_t edges[] = {0, 1, -1, 2, 46340, 46341, -46341, 65536, -32768, INT32_MAX, INT32_MIN};
  for (const ScalarOp op : {ScalarOp::kAdd, ScalarOp::kSubtract, ScalarOp::kMultiply,
                            ScalarOp::kNegative, ScalarOp::kAbsolute}) {
    const Function planned = jit(Function([&](const Arrays& in) {
      return Arrays{info(op).arity == 1 ? prim::map(op, in[0]) : prim::map(op, in[0], in[1])};
    }));
    for (const int32_t a : edges) {
      for (const int32_t b : edges) {
        const int64_t x = a;
        const int64_t exact = op == ScalarOp::kAdd        ? x + b
                              : op == ScalarOp::kSubtract ? x - b
                              : op == ScalarOp::kMultiply ? x * b
                              : op == ScalarOp::kNegative ? -x
                                                          : std::abs(x);
        // In a whole turn of the loop, or in its tail.
        Arrays inputs = {zeros(67, int32), zeros(67, int32)};
        inputs[0].at(b % 2 == 0 ? 37 : 66) = a;
        inputs[1].at(b % 2 == 0 ? 37 : 66) = b;
        EXPECT_EQ(outcome(planned, inputs, Policy::kAlways, 1).has_value(),
                  exact == static_cast<int32_t>(exact))
            << info(op).name << " of " << a << " and " << b;
      }
    }
  }
  expect_same([](const Arrays& in) { return Arrays{in[0] * in[0] - in[0]}; }, {arange(1000)});
}

TEST_F(GeneratedCodeTest, SmallPrograms) {
  expect_same_for_seeds(1200, 6000, 1, /*is_straight=*/true, [](RandomProgram program) {
    return program.straight({{1},
                             {7},
                             {64},
                             {131},
                             {2500},
                             {33, 47},
                             {5, 16},
                             {9, 130},
                             {203, 3},
                             {150, 4},
                             {3, 301},
                             {71, 5, 3},
                             {70, 20, 2},
                             {3, 35, 40},
                             {2, 2100}});
  });
}

TEST_F(GeneratedCodeTest, LargeProgramsOnSeveralThreads) {
  expect_same_for_seeds(160, 200'000, 3, /*is_straight=*/true, [](RandomProgram program) {
    return program.straight({{130'001},
                             {400, 401},
                             {40'001, 3},
                             {3, 40'000},
                             {70, 33, 65},
                             {9000, 5, 3},
                             {2, 2, 9000, 2},
                             {3000, 40}});
  });
}

TEST_F(GeneratedCodeTest, Loops) {
  expect_same_for_seeds(500, 6000, 1, /*is_straight=*/false,
                        [](RandomProgram program) { return program.loop(); });
}

}  // namespace
}  // namespace weft::testing
