#include "weft/graph/nn/nn.h"

#include <cmath>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/inspect.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft::nn {
namespace {

using testing::HasBitsOf;
using testing::IsArray;
using testing::IsCloseTo;

class Mlp : public Cell<Mlp> {
 public:
  Array construct(const Array& x) const {
    ++*runs;
    return out_(drop_(relu(hidden_(x)))) * scale_;
  }

  std::shared_ptr<int> runs = std::make_shared<int>(0);

 private:
  Dense& hidden_ = add<Dense>("hidden", 4, 32);
  Dropout& drop_ = add<Dropout>("drop", 0.25);
  Dense& out_ = add<Dense>("out", 32, 3, {.bias = false});
  Array& scale_ = parameter("scale", ones(1));
};

static_assert(std::is_move_constructible_v<Mlp> && !std::is_copy_constructible_v<Mlp>);
static_assert(!std::is_copy_constructible_v<Adam>);

struct Training {
  Training() = default;
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;
  Mlp net;
  Adam adam;
  std::function<Array(const Array&, const Array&)> loss = [this](const Array& x, const Array& y) {
    return softmax_cross_entropy(net(x), y);
  };
  TrainStep<decltype(loss)> step{net, adam, loss};

  Parameters everything() const { return flatten_tree(std::tuple(net.parameters(), adam.state())); }
};

Array inputs() { return random::Generator(1).normal({5, 4}); }
Array labels() { return array({0, 1, 2, 1, 0}); }

void expect_same(const Parameters& actual, const Parameters& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto& [key, x] : expected) EXPECT_THAT(actual.at(key), HasBitsOf(x)) << key;
}

template <class Function>
Array slope_of(const Function& function, const ArrayLike& x) {
  return grad([&](const Array& at) { return sum(function(at)); })(x.array());
}

class ModeTest : public ::testing::TestWithParam<Mode> {
  const ScopedContext context_{{.mode = GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Modes, ModeTest, ::testing::Values(Mode::pynative, Mode::graph));

TEST_P(ModeTest, ThreeLayersOfOnesGiveTheWorkedExample) {
  struct Net : Cell<Net> {
    Array construct(const Array& x) const { return dot(dot(dot(x, w1) + b1, w2) + b2, w3) + b3; }
    Array& w1 = parameter("w1", ones({4, 8}));
    Array& b1 = parameter("b1", zeros(8));
    Array& w2 = parameter("w2", ones({8, 16}));
    Array& b2 = parameter("b2", zeros(16));
    Array& w3 = parameter("w3", ones({16, 4}));
    Array& b3 = parameter("b3", zeros(4));
  } net;
  const Array x = arange(8, float32).reshape({2, 4});
  EXPECT_THAT(net(x), IsArray(full({2, 4}, {{768.0}, {2816.0}})));
  EXPECT_THAT(slope_of(net, x), IsArray(full({2, 4}, 512.0)));
  expect_same(value_and_grad(net, [&] { return sum(net(x)); })().second,
              {{"w1", full({4, 8}, {{256.0}, {384.0}, {512.0}, {640.0}})},
               {"b1", full(8, 128.0)},
               {"w2", full({8, 16}, 112.0)},
               {"b2", full(16, 8.0)},
               {"w3", full({16, 4}, 224.0)},
               {"b3", full(4, 2.0)}});
}

TEST_P(ModeTest, CrossEntropyOfHugeLogitsIsExact) {
  struct Loss : Cell<Loss> {
    Array construct(const Array& x, const Array& y) const { return softmax_cross_entropy(x, y); }
  } loss;
  const Array logits = array({{1000.0, 0.0}});
  for (const Array& label : {array({1}), array({{0.0, 1.0}})}) {
    EXPECT_THAT(loss(logits, label), IsArray(1000.0));
    EXPECT_THAT(grad(std::cref(loss))(logits, label), IsArray({{1.0, -1.0}}));
    EXPECT_THAT(loss(array({{-inf, 0.0}}), label), IsArray(0.0));
  }
}

TEST_P(ModeTest, EachLayerAndLossIsOneNodeOfAGraph) {
  std::vector<std::string> ops;
  for (const GraphNode& each : nodes(softmax_cross_entropy(Mlp()(variable(inputs())), labels()))) {
    if (each.kind() == GraphNode::Kind::operation) ops.push_back(each.op());
  }
  EXPECT_THAT(ops, ::testing::ElementsAre("softmax_cross_entropy", "multiply", "Dense", "Dropout",
                                          "relu", "Dense"));
}

TEST_P(ModeTest, DropoutDrawsFreshMasksUntilTrainingEnds) {
  Dropout dropout(0.75);
  const Array x = ones(20'000);
  const Array first = dropout(x);
  EXPECT_TRUE(mean(((first == 0) | (first == 4)).astype(float32)) == 1);
  EXPECT_NEAR(mean(first == 0).item<double>(), 0.75, 0.015);
  EXPECT_NEAR(mean(first != dropout(x)).item<double>(), 2 * 0.75 * 0.25, 0.015);
  dropout.train(false);
  EXPECT_THAT(dropout(x), IsArray(x));
  dropout.train();
  EXPECT_TRUE(sum(dropout(x) == 0) > 0);
  EXPECT_THAT(Dropout(1)(x), IsArray(zeros(20'000)));
  EXPECT_THAT(slope_of(Dropout(1), x), IsArray(zeros(20'000)));
}

TEST_P(ModeTest, DropoutUnderVmapHasAMaskForEachSlice) {
  const Dropout dropout(0.75);
  const Array rows = vmap(std::cref(dropout))(ones({2, 20'000}));
  EXPECT_NEAR(mean(rows(0) != rows(1)).item<double>(), 2 * 0.75 * 0.25, 0.015);
}

TEST_P(ModeTest, AMemberThatIsNoParameterIsFollowedToo) {
  struct Shift : Cell<Shift> {
    Array construct(const Array& x) const { return x + offset; }
    Array offset = ones(1);
  } shift;
  EXPECT_THAT(shift(ones(1)), IsArray({2.0}));
  shift.offset += 5;
  EXPECT_THAT(shift(ones(1)), IsArray({7.0}));
}

TEST_P(ModeTest, AMovedCellKeepsItsParametersAndFollowsChanges) {
  Mlp original;
  original.train(false);
  const Array before = original(inputs());
  Mlp net = std::move(original);
  EXPECT_THAT(net(inputs()), HasBitsOf(before));
  Parameters parameters = net.parameters();
  parameters.at("scale") = array({2}, int8);
  net.load_parameters(parameters);
  EXPECT_THAT(net(inputs()), HasBitsOf(before * 2));
  net.train();
  EXPECT_TRUE(sum(net(inputs()) != before * 2) > 0);
}

TEST_P(ModeTest, AParentSeesTheCurrentParametersOfAChildThatItNeverCalls) {
  struct Table : Cell<Table> {
    Array& values = parameter("values", ones(2));
  };
  struct Net : Cell<Net> {
    Array construct(const Array& x) const { return x * table.values; }
    Table& table = add<Table>("table");
  } net;
  EXPECT_THAT(net(ones(2)), IsArray({1.0, 1.0}));
  net.load_parameters({{"table.values", {3.0, 4.0}}});
  EXPECT_THAT(net(ones(2)), IsArray({3.0, 4.0}));
}

TEST_P(ModeTest, ACellMayTakeAPlainFloat) {
  struct Scale : Cell<Scale> {
    Array construct(const Array& x, double factor) const { return x * factor; }
  } scale;
  EXPECT_THAT(scale(ones(1), 2.0), IsArray({2.0}));
  EXPECT_THAT(scale(ones(1), 3.0), IsArray({3.0}));
}

TEST_P(ModeTest, ThreadsMayCallOneCell) {
  const Dense layer(4, 3);
  std::vector<Array> results(4);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (Array& result : results) {
    threads.emplace_back([&] {
      const ScopedContext context({.mode = GetParam()});
      for (int i = 0; i < 50; ++i) result = layer(inputs());
    });
  }
  threads.clear();
  for (const Array& result : results) EXPECT_THAT(result, HasBitsOf(layer(inputs())));
}

TEST(CellTest, GraphModeRunsTheBodyOnceAndGivesTheSameBits) {
  const Mlp net;
  const auto results = [&](Mode mode) {
    const ScopedContext context({.mode = mode});
    random::seed(3);
    std::vector<Array> all;
    all.reserve(100);
    for (int i = 0; i < 100; ++i) all.push_back(net(inputs() + i));
    return flatten_tree(all);
  };
  const Parameters planned = results(Mode::graph);
  EXPECT_EQ(*net.runs, 1);
  expect_same(planned, results(Mode::pynative));
}

struct Gain : Cell<Gain> {
  Array construct(const Array& x) const { return x * gain; }
  Array& gain = parameter("gain", ones(1));
};

TEST(CellTest, AParameterUsedOutsideConstructIsAnInputAndOutputOfThePlan) {
  Gain net;
  const auto read = jit([&](const Array& x) {
    const Array first = x * net.gain;
    return first + net(x);
  });
  const auto doubled = jit([&] { net.gain = std::move(net.gain) * 2; });
  reset_stats();
  for (const double gain : {2.0, 3.0, 4.0}) {
    net.load_parameters({{"gain", {gain}}});
    EXPECT_THAT(read(ones(1)), IsArray({2 * gain}));
    doubled();
    EXPECT_THAT(net.gain, IsArray({2 * gain}));
  }
  EXPECT_EQ(stats().compilations, 2);
}

TEST(CellTest, APlanFollowsACellThatIsReplaced) {
  auto net = std::make_unique<Gain>();
  auto dropout = std::make_unique<Dropout>(0);
  const auto f = jit([&](const Array& x) { return (*dropout)((*net)(x)); });
  EXPECT_THAT(f(ones(1)), IsArray({1.0}));
  net = std::make_unique<Gain>();
  net->gain += 1;
  EXPECT_THAT(f(ones(1)), IsArray({2.0}));
  dropout = std::make_unique<Dropout>(1);
  EXPECT_THAT(f(ones(1)), IsArray({0.0}));
}

TEST(CellTest, ParametersHaveDottedNames) {
  using ::testing::Key;
  EXPECT_THAT(Mlp().parameters(), ::testing::ElementsAre(Key("hidden.bias"), Key("hidden.weight"),
                                                         Key("out.weight"), Key("scale")));
}

TEST(CellTest, FirstWeightsHavePytorchsDistributionsAndFollowTheSeed) {
  for (const Parameters& layer :
       {Dense(100, 400).parameters(), Conv2d(8, 400, 5, {.groups = 2}).parameters()}) {
    for (const auto& [name, x] : layer) {
      EXPECT_LE(max(abs(x)).item<float>(), 0.1f) << name;
      EXPECT_NEAR(mean(x * x).item<double>(), 0.01 / 3, 5e-4) << name;
    }
  }
  const Array table = Embedding(200, 200).parameters().at("weight");
  EXPECT_NEAR(mean(table * table).item<double>(), 1, 0.03);
  expect_same(LayerNorm(3).parameters(), {{"weight", ones(3)}, {"bias", zeros(3)}});
  random::seed(7);
  const Parameters first = Mlp().parameters();
  random::seed(7);
  expect_same(Mlp().parameters(), first);
}

TEST(CellTest, AFailedLoadChangesNothing) {
  Mlp net;
  const Parameters before = net.parameters();
  Parameters other = Mlp().parameters();
  other.at("scale") = ones(2);
  EXPECT_THROW(net.load_parameters(other), ShapeError);
  other.erase("scale");
  EXPECT_THROW(net.load_parameters(other), ValueError);
  other.insert({{"scale", ones(1)}, {"unknown", ones(1)}});
  EXPECT_THROW(net.load_parameters(other), ValueError);
  expect_same(net.parameters(), before);
}

TEST(CellTest, BadNamesAndIntegerParametersAreRefused) {
  struct Net : Cell<Net> {
    Net(const std::string& name, const Array& value) {
      add<Conv2d>("conv", 1, 1, {3, 2}, {.padding = 1});
      add<MaxPool2d>("pool", 3, {.stride = 2});
      parameter(name, value);
    }
  };
  EXPECT_THROW(Net("pool", ones(1)), ValueError);
  EXPECT_THROW(Net("conv.bias", ones(1)), ValueError);
  EXPECT_THROW(Net("count", ones(1, int32)), DTypeError);
}

TEST(FunctionsTest, ValuesAndGradientsAreStableAtExtremes) {
  const Array x = array({-inf, -1e30, 0.0, 1e30, inf});
  EXPECT_THAT(sigmoid(x), IsArray({0.0, 0.0, 0.5, 1.0, 1.0}));
  EXPECT_THAT(slope_of(sigmoid, x), IsArray({0.0, 0.0, 0.25, 0.0, 0.0}));
  EXPECT_THAT(slope_of(sigmoid, 40.0), IsCloseTo(std::exp(-40.0)));
  for (const char* approximate : {"none", "tanh"}) {
    const auto function = [&](const Array& at) { return gelu(at, {.approximate = approximate}); };
    EXPECT_THAT(function(x), IsArray({0.0, 0.0, 0.0, 1e30, inf}));
    EXPECT_THAT(slope_of(function, x), IsArray({0.0, 0.0, 0.5, 1.0, 1.0}));
  }
  EXPECT_THAT(relu({nan, -1.0, inf}), IsArray({nan, 0.0, inf}));
  EXPECT_THAT(softmax({1000.0, -inf, 1000.0}), IsArray({0.5, 0.0, 0.5}));
  EXPECT_THAT(log_softmax({1000.0, -inf, 0.0}), IsArray({0.0, -inf, -1000.0}));
  EXPECT_THAT(logsumexp({{-inf, -inf}, {inf, 0.0}, {1000.0, 0.0}}, {.keepdims = true}),
              IsArray({{-inf}, {inf}, {1000.0}}));
  EXPECT_THAT(slope_of([](const Array& at) { return logsumexp(at); }, {1000.0, -inf}),
              IsArray({1.0, 0.0}));
}

TEST(FunctionsTest, ARowOfImpossibleScoresAddsNothingToAGradient) {
  const auto nested = [](const Array& x) { return logsumexp(logsumexp(x)); };
  EXPECT_THAT(slope_of(nested, {{-inf, -inf}, {0.0, 0.0}}), IsArray({{0.0, 0.0}, {0.5, 0.5}}));
}

TEST(FunctionsTest, CrossEntropyWeighsEachRowByItsLabels) {
  const Array logits = array({{1.0, 2.0, 3.0}, {5.0, 6.0, 7.0}});
  const Array rows = array({{0, 1, 0}, {0, 0, 0}});
  EXPECT_THAT(softmax_cross_entropy(logits, rows), IsCloseTo(0.70380298));
  EXPECT_THAT(softmax_cross_entropy(logits(0), {0, 2, 0}), IsCloseTo(2.81521193));
  EXPECT_THAT(slope_of([&](const Array& x) { return softmax_cross_entropy(x, rows); }, logits),
              IsCloseTo({{0.04501529, -0.37763576, 0.33262048}, {0.0, 0.0, 0.0}}));
}

TEST(FunctionsTest, DtypesAreKeptAndEmptyArraysWork) {
  EXPECT_THAT(relu({-1, 2}), IsArray({0, 2}));
  EXPECT_THAT(softmax({3, 3}), IsArray({0.5, 0.5}));
  EXPECT_THAT(mse_loss(full(1000, 100, float16), zeros(1000, float16)),
              IsArray(array(10'000, float16)));
  EXPECT_THAT(softmax(zeros({2, 0})), IsArray(zeros({2, 0})));
  EXPECT_THAT(logsumexp(zeros({2, 0})), IsArray({-inf, -inf}));
  EXPECT_THAT(MaxPool2d(2)(Conv2d(1, 3, 3, {.padding = 1})(zeros({0, 1, 4, 4}))),
              IsArray(zeros({0, 3, 2, 2})));
}

TEST(FunctionsTest, BadArgumentsAreRefused) {
  EXPECT_THROW(eval(one_hot({3}, 3)), IndexError);
  EXPECT_THROW(eval(Embedding(3, 2)(array({-1}))), IndexError);
  EXPECT_THROW(softmax_cross_entropy(zeros({2, 3}), zeros(2)), DTypeError);
  EXPECT_THROW(softmax_cross_entropy(zeros({2, 3}), zeros({2, 1}, int32)), ShapeError);
  EXPECT_THROW(mse_loss(zeros({2, 1}), zeros(2)), ShapeError);
  EXPECT_THROW(gelu(1.0, {.approximate = "fast"}), ValueError);
  EXPECT_THROW(Dense(4, 3)(zeros({2, 5})), ShapeError);
  EXPECT_THROW(LayerNorm({2, 3})(zeros(3)), ShapeError);
  EXPECT_THROW(Conv2d(2, 2, 3)(zeros({1, 3, 4, 4})), ShapeError);
  EXPECT_THROW(Conv2d(2, 2, 3)(zeros({1, 2, 4, 2})), ShapeError);
  EXPECT_THROW(Conv2d(3, 2, 3, {.groups = 2}), ValueError);
  EXPECT_THROW(Conv2d(2, 2, 3, {.stride = 0}), ValueError);
  EXPECT_THROW(MaxPool2d(2, {.padding = 2}), ValueError);
  EXPECT_THROW(Dropout(1.5), ValueError);
  EXPECT_THROW(Adam({.betas = {0.9, 1}}), ValueError);
  EXPECT_THROW(Sgd({.nesterov = true}), ValueError);
  EXPECT_THROW(Sgd().set_learning_rate(nan), ValueError);
}

TEST(ImagesTest, PaddingNeverTakesAGradient) {
  EXPECT_THAT(slope_of(MaxPool2d(2, {.padding = 1}), full({1, 2, 2}, -inf)),
              IsArray(ones({1, 2, 2})));
}

// The batch is large enough to be fused and threaded, and each image small enough not to be.
TEST(ImagesTest, ALargeBatchGivesWhatItsImagesDo) {
  const Conv2d conv(2, 4, 3, {.padding = 1});
  const auto features = [&](const Array& x) {
    return AvgPool2d(2, {.stride = 1})(MaxPool2d(3, {.stride = 2})(relu(conv(x))));
  };
  const Array batch = random::Generator(2).normal({300, 2, 11, 9});
  const Array values = features(batch);
  const Array slopes = slope_of(features, batch);
  for (const int i : {0, 131, 299}) {
    EXPECT_THAT(values(i), IsCloseTo(features(batch(i))));
    EXPECT_THAT(slopes(i), IsCloseTo(slope_of(features, batch(i))));
  }
  EXPECT_THAT(jit([&](const Array& x) { return slope_of(features, x); })(batch), HasBitsOf(slopes));
}

TEST(TrainStepTest, TenThousandStepsPlanNothingAndHoldNoMoreMemory) {
  Training training;
  const Array x = inputs();
  const Array y = labels();
  const double first = training.step(x, y).item<double>();
  const Stats before = stats();
  for (int i = 0; i < 10'000; ++i) {
    training.adam.set_learning_rate(1e-2 / (1 + i * 1e-3));
    training.step(x, y);
  }
  EXPECT_EQ(stats().live_bytes, before.live_bytes);
  EXPECT_EQ(stats().compilations, before.compilations);
  EXPECT_EQ(*training.net.runs, 1);
  training.net.train(false);
  EXPECT_LT(training.loss(x, y).item<double>(), first / 100);
}

TEST(TrainStepTest, GivesTheBitsOfAStepByHand) {
  const auto trained = [](bool by_hand) {
    random::seed(1);
    Training training;
    for (int i = 0; i < 5; ++i) {
      if (by_hand) {
        training.adam.update(
            training.net, value_and_grad(training.net, training.loss)(inputs(), labels()).second);
      } else {
        training.step(inputs(), labels());
      }
    }
    return training.everything();
  };
  expect_same(trained(false), trained(true));
}

TEST(TrainStepTest, PassesExtrasOn) {
  Dense layer(4, 3);
  Sgd sgd({.learning_rate = 0.5});
  const TrainStep step(layer, sgd,
                       [&](const Array& x) { return std::pair(sum(layer(x)), layer(x)); });
  const Array before = layer(inputs());
  EXPECT_THAT(step(inputs()).second, HasBitsOf(before));
}

TEST(TrainStepTest, AssigningToAParameterThatIsTrainedIsATraceError) {
  struct Net : Cell<Net> {
    Array construct(const Array& x) const {
      average.at(0) = mean(x);
      return sum(x - average);
    }
    Array& average = parameter("average", zeros(1));
  } net;
  Sgd sgd;
  EXPECT_THAT([&] { TrainStep(net, sgd, std::cref(net))(ones(2)); },
              ::testing::ThrowsMessage<TraceError>(::testing::HasSubstr("\"average\"")));
  EXPECT_THROW(value_and_grad(net, std::cref(net))(ones(2)), TraceError);
  EXPECT_THAT(net.average, IsArray({0.0}));
}

TEST(TrainStepTest, SeesEachBatchThatTheLossCaptures) {
  Gain net;
  Sgd sgd({.learning_rate = 1});
  Array batch;
  const TrainStep step(net, sgd, [&] { return sum(net(batch)); });
  for (const double value : {1.0, 10.0}) {
    batch = array({value});
    step();
  }
  EXPECT_THAT(net.gain, IsArray({-10.0}));
}

TEST(TrainStepTest, AFailedStepChangesNothing) {
  Training training;
  for (int round = 0; round < 2; ++round) {
    const Parameters before = training.everything();
    const Array generator = detail::global_generator().state();
    EXPECT_THROW(training.step(inputs(), labels() + 1), IndexError);
    EXPECT_THROW(training.step(inputs(), array({0})), ShapeError);
    const auto failing = [&]() -> Array {
      training.net(inputs());
      throw std::logic_error("the user's own");
    };
    EXPECT_THROW(TrainStep(training.net, training.adam, failing)(), std::logic_error);
    EXPECT_THROW(training.adam.update(training.net, {{"scale", ones(1)}}), ValueError);
    expect_same(training.everything(), before);
    EXPECT_THAT(detail::global_generator().state(), IsArray(generator));
    training.step(inputs(), labels());
  }
}

TEST(OptimizerTest, LoadedStateContinuesTheSameRun) {
  Training training;
  training.net.train(false);
  training.adam.set_learning_rate(0.05);
  training.step(inputs(), labels());
  const Parameters parameters = training.net.parameters();
  const Parameters state = training.adam.state();
  training.step(inputs(), labels());
  const Parameters expected = training.everything();

  training.net.load_parameters(parameters);
  training.adam.load_state(state);
  training.step(inputs(), labels());
  expect_same(training.everything(), expected);

  Adam fresh;
  fresh.load_state(state);
  training.net.load_parameters(parameters);
  TrainStep(training.net, fresh, training.loss)(inputs(), labels());
  expect_same(flatten_tree(std::tuple(training.net.parameters(), fresh.state())), expected);
}

TEST(OptimizerTest, AnotherOptimizersStateOrAnotherCellIsRefused) {
  Training training;
  training.step(inputs(), labels());
  Sgd sgd({.momentum = 0.9});
  const Parameters before = sgd.state();
  EXPECT_THROW(sgd.load_state(training.adam.state()), ValueError);
  expect_same(sgd.state(), before);
  Dense other(2, 2);
  EXPECT_THROW(training.adam.update(other, other.parameters()), ValueError);
}

TEST(OptimizerTest, TwoCellsOfOneShapeDoNotShareMoments) {
  auto first = std::make_unique<Dense>(2, 2);
  Dense second(2, 2);
  Dense third(2, 2);
  const Parameters slopes = second.parameters();
  Adam adam;
  adam.update(*first, slopes);
  EXPECT_THROW(adam.update(second, slopes), ValueError);
  expect_same(second.parameters(), slopes);
  first.reset();
  adam.update(second, slopes);
  adam.load_state(adam.state());
  adam.update(third, slopes);
  EXPECT_EQ(adam.state().at("step").item<int>(), 3);

  Sgd without_moments;
  without_moments.update(second, slopes);
  EXPECT_NO_THROW(without_moments.update(third, slopes));
}

}  // namespace
}  // namespace weft::nn
