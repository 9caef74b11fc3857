// Host functions and prints run as often, and in the order, that plain code would run them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/graph.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class EffectsTest : public ::testing::Test {
 protected:
  void note(const Array& x) {
    np::host_function([this](const Array& a) { noted_.push_back(a.item<int>()); }, std::tuple())(x);
  }

  template <class Work>
  std::vector<int> noted_by(const Work& work) {
    noted_.clear();
    work();
    return noted_;
  }

 private:
  std::vector<int> noted_;
};

TEST_F(EffectsTest, EachStepHasItsEffectOnceUnderEveryTransform) {
  const auto f = [&](const Array& x) {
    const auto step = np::checkpoint([&](const Array& i, const Array& p) {
      note(i);
      return np::sin(p * x);
    });
    return np::fori_loop(0, 3, step, 1.0);
  };
  const Array x = np::array(0.5);
  EXPECT_THAT(noted_by([&] { f(x); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::jit(f)(x); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::grad(f)(x); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::jit(np::grad(np::grad(f)))(x); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::jvp(f, std::tuple(x), std::tuple(x)); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::jacobian(f)(x); }), ElementsAre(0, 1, 2));
  EXPECT_THAT(noted_by([&] { np::vmap(f)(np::ones(2)); }), ElementsAre(0, 0, 1, 1, 2, 2));
}

TEST_F(EffectsTest, AnEffectThatNeedsNoCarryIsNotHoisted) {
  const Array seven = np::array(7);
  const auto step = [&](const Array&, const Array& c) {
    note(seven);
    return c;
  };
  EXPECT_THAT(noted_by([&] { np::fori_loop(0, 2, step, 0); }), ElementsAre(7, 7));
  EXPECT_THAT(noted_by([&] { np::fori_loop(0, 0, step, 0); }), IsEmpty());
}

TEST_F(EffectsTest, OnlyTheBranchThatIsTakenHasItsEffect) {
  const auto f = [&](const Array& n) {
    np::cond(n > 0, [&] { note(n); }, [&] { note(100 - n); });
    return n;
  };
  EXPECT_THAT(noted_by([&] { f(np::array(1)); }), ElementsAre(1));
  EXPECT_THAT(noted_by([&] { np::jit(f)(np::array(-1)); }), ElementsAre(101));
  EXPECT_THAT(noted_by([&] { np::vmap(f)(np::array({1, -2, 3})); }), ElementsAre(102, 1, 3));
}

TEST_F(EffectsTest, ASliceThatHasFinishedHasNone) {
  const auto count_down = [&](const Array& from) {
    const auto step = [&](const Array& n) {
      note(n);
      return n - 1;
    };
    return np::while_loop([](const Array& n) { return n > 0; }, step, from);
  };
  EXPECT_THAT(noted_by([&] { np::vmap(count_down)(np::array({1, 0, 3})); }),
              ElementsAre(1, 3, 2, 1));
}

const auto kGamma = [](const Array& x) { return std::tgamma(x.item<float>()); };

TEST(HostFunctionTest, HasNoDerivativeUntilItIsGivenOne) {
  const auto gamma = np::host_function(kGamma, {});
  const Array four = np::array(4.0);
  EXPECT_THAT([&] { np::grad(gamma)(four); }, ThrowsMessage<TraceError>(HasSubstr("custom_jvp")));
  EXPECT_THAT([&] { np::jvp(gamma, std::tuple(four), std::tuple(four)); },
              ThrowsMessage<TraceError>(HasSubstr("custom_jvp")));

  const auto count_and_value = [](const Array& x) { return std::pair(np::array(1), x); };
  const auto both = np::host_function(count_and_value, count_and_value(four));
  EXPECT_THROW(np::grad([&](const Array& x) { return both(x).second; })(four), TraceError);

  const auto exp = np::host_function([](const Array& x) { return std::exp(x.item<float>()); }, {});
  using One = std::tuple<Array>;
  const auto smooth = np::custom_jvp(exp, [&](const One& x, const One& dx) {
    const Array y = exp(std::get<0>(x));
    return std::pair(y, y * std::get<0>(dx));
  });
  const auto twice = [&](const Array& x) {
    return np::fori_loop(0, 2, [&](const Array&, const Array& c) { return smooth(c); }, x);
  };
  EXPECT_THAT(np::jit(np::vmap(np::grad(twice)))(np::zeros(1)), IsCloseTo({std::exp(1.0)}));
}

TEST(HostFunctionTest, AResultOfAnotherShapeOrKindIsAnError) {
  const auto same = [](const Array& x) { return x; };
  EXPECT_THAT([&] { np::host_function(same, {.shape = {2}})(np::ones(3)); },
              ThrowsMessage<ShapeError>(
                  "host_function: it returned shape (3,), but was declared with shape (2,)"));
  const auto twice = [](const Array& x) { return std::pair(x, x); };
  EXPECT_THAT([&] { np::host_function(twice, std::pair(np::ones(3), np::ones(2)))(np::ones(3)); },
              ThrowsMessage<ShapeError>(HasSubstr("(3,) for the leaf \"1\"")));
  EXPECT_THROW(np::host_function(same, {.shape = {3}, .dtype = int32})(np::ones(3)), DTypeError);
}

TEST(HostFunctionTest, ItsExceptionLeavesALoopAsItIs) {
  const auto refuse =
      np::host_function([](const Array&) -> double { throw std::out_of_range("mine"); }, {});
  const auto f = np::jit([&](const Array& x) {
    return np::fori_loop(0, 2, [&](const Array&, const Array& c) { return refuse(c); }, x);
  });
  EXPECT_THAT([&] { f(np::array(1.0)); }, ThrowsMessage<std::out_of_range>("mine"));
}

TEST(HostFunctionTest, UsingAGeneratorThatThePlanDrawsFromIsAnError) {
  np::random::Generator rng(1);
  const auto draw = np::host_function([&](const Array&) { return rng.normal({}); }, {});
  const auto step = [&](const Array&, const Array& c) { return rng.normal({}) - draw(c); };
  EXPECT_THROW(np::fori_loop(0, 1, step, 0.0), TraceError);
  EXPECT_THROW(np::jit(step)(np::array(0), np::array(0.0)), TraceError);
  EXPECT_THAT(rng.normal({}), IsArray(np::random::Generator(1).normal({})));
}

TEST(HostFunctionTest, NothingKeepsItAfterTheCall) {
  const auto token = std::make_shared<int>();
  {
    const auto note = np::host_function([token](const Array&) {}, std::tuple());
    const auto noisy = [&](const Array& x) {
      note(x);
      return x * x;
    };
    const auto f = [&](const Array& x) {
      return np::cond(x > 0, noisy, np::sin, x) + np::cond(x < 0, np::sin, noisy, x);
    };
    EXPECT_THAT(np::grad(f)(np::array(1.0)), IsArray(4.0));
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST(HostFunctionTest, ItMayKeepItsArgumentsAndUseTransforms) {
  std::vector<Array> kept;
  const auto slope = np::host_function(
      [&](const Array& x) {
        kept.push_back(x);
        return np::grad(np::jit([](const Array& a) { return a * a; }))(x);
      },
      {});
  const auto step = [&](const Array&, const Array& c) { return slope(c); };
  EXPECT_THAT(np::fori_loop(0, 3, step, 1.0), IsArray(8.0));
  EXPECT_THAT(kept, ElementsAre(IsArray(1.0), IsArray(2.0), IsArray(4.0)));
}

}  // namespace
}  // namespace weft::testing
