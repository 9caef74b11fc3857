// Buffers, the state of a run, and the options of a TrainStep.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::nn {
namespace {

using testing::HasBitsOf;
using ::testing::HasSubstr;
using testing::IsArray;
using testing::IsCloseTo;

// All of one process's training.
struct Run {
  explicit Run(uint64_t seed) : batches(seed) {
    random::seed(seed);
    net.then(Dense(3, 8)).then(BatchNorm(8)).then(Dropout(0.3)).then(Dense(8, 1));
  }

  auto make_step() {
    const auto loss = [this] {
      const Array x = batches.normal({16, 3});
      return mse_loss(net(x), sum(x, 1, {.keepdims = true}));
    };
    return TrainStep(net, adam, loss, {.generators = {&batches}});
  }

  Sequential net;
  Adam adam{{.learning_rate = 0.01}};
  random::Generator batches;
};

TEST(StateTest, AResumedRunEndsWithTheSameBytes) {
  std::vector<std::byte> saved;
  nn::Run whole(1);
  const auto step = whole.make_step();
  for (int i = 0; i < 10; ++i) {
    if (i == 4) savez(saved, step.state());
    step();
  }
  const std::string expected = digest(step.state());
  EXPECT_THAT(step.state().at("model.1.num_batches_tracked"), IsArray(array(10, int64)));

  nn::Run fresh(2);
  auto resumed = fresh.make_step();
  resumed.load_state(load_npz(saved));
  for (int i = 4; i < 10; ++i) resumed();
  EXPECT_EQ(digest(resumed.state()), expected);
}

TEST(StateTest, ALoadThatFailsChangesNothing) {
  nn::Run run(1);
  auto step = run.make_step();
  Parameters early = step.state();
  step();
  const std::string before = digest(step.state());
  early.erase("generator.1");
  EXPECT_THROW(step.load_state(early), ValueError);
  EXPECT_EQ(digest(step.state()), before);
}

class Remembering : public Cell<Remembering> {
 public:
  Array construct(const Array& x) const {
    const Array y = x * weight_ + last_;
    last_ = y;
    return y;
  }

 private:
  Array& weight_ = parameter("weight", array(2.0));
  Array& last_ = buffer("last", array(0.0));
};

TEST(BufferTest, ItIsAssignedButTakesNoGradient) {
  for (const Mode mode : {Mode::pynative, Mode::graph}) {
    const ScopedContext context({.mode = mode});
    Remembering cell;
    const auto twice = [&](const Array& x) {
      cell(x);
      return cell(x);
    };
    const auto [value, gradients] = value_and_grad(cell, twice)(array(3.0));
    EXPECT_THAT(value, IsArray(12.0));
    EXPECT_EQ(gradients.size(), 1);
    EXPECT_THAT(gradients.at("weight"), IsArray(3.0));
    EXPECT_THAT(cell.state().at("last"), IsArray(12.0));
  }
}

TEST(TrainStepTest, Bfloat16RoundsTheProductsAndKeepsTheWeights) {
  const ScopedContext context({.mode = Mode::graph});
  Dense layer(2, 1, {.bias = false});
  const Array weight = array({{1 + 0x1p-12, 2.0}});
  layer.load_parameters({{"weight", weight}});
  Sgd sgd({.learning_rate = 0x1p-16});
  const TrainStep step(layer, sgd, [&](const Array& x) { return sum(layer(x)).astype(float32); },
                       {.compute_dtype = bfloat16});
  EXPECT_THAT(step(ones(2)), IsArray(3.0));
  EXPECT_THAT(layer.parameters().at("weight"), HasBitsOf(weight - 0x1p-16));
  EXPECT_THAT(layer(ones(2)), IsArray({3 + 0x1p-12 - 0x1p-15}));
}

TEST(TrainStepTest, ClippingSurvivesGradientsWhoseSquaresOverflow) {
  Dense layer(2, 1, {.bias = false});
  layer.load_parameters({{"weight", zeros({1, 2})}});
  Sgd sgd({.learning_rate = 1});
  TrainStep(layer, sgd, [&](const Array& x) { return sum(layer(x)); },
            {.clip_norm = 5.0})(array({3e30, 4e30}));
  EXPECT_THAT(layer.parameters().at("weight"), IsCloseTo(array({{-3.0, -4.0}})));
}

TEST(TrainStepTest, AGroupWithoutParametersIsAMistake) {
  Dense layer(2, 1);
  Sgd sgd({.groups = {{.names = "*.bias"}}});
  EXPECT_THAT([&] { sgd.update(layer, layer.parameters()); },
              ::testing::ThrowsMessage<ValueError>(HasSubstr("*.bias")));
}

}  // namespace
}  // namespace weft::nn
