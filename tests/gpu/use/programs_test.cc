// Small programs give the CPU's results on a GPU, whether `to` or the context puts them there.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include "weft/weft.h"

namespace np = weft;

namespace {

using np::Array;
using np::Device;
using Arrays = std::vector<Array>;

Array wave(const np::Shape& shape, Device device) {
  const np::ScopedContext host({.device = Device::cpu()});
  return np::sin(np::arange(np::detail::element_count(shape)) * 1.7).reshape(shape).to(device);
}

template <class Cell, class... Arguments>
Cell made_on(Device device, Arguments... arguments) {
  const np::ScopedContext scope({.device = device});
  return Cell(arguments...);
}

class Net : public np::nn::Cell<Net> {
 public:
  Array construct(const Array& words) const {
    const Array image = norm_(embedding_(words)).reshape({-1, 1, 6, 6});
    return dropout_(mean_(peak_(conv_(image)))).reshape({-1, 3});
  }

 private:
  np::nn::Embedding& embedding_ = add<np::nn::Embedding>("embedding", 5, 6);
  np::nn::LayerNorm& norm_ = add<np::nn::LayerNorm>("norm", 6);
  np::nn::Conv2d& conv_ = add<np::nn::Conv2d>("conv", 1, 3, 3);
  np::nn::MaxPool2d& peak_ = add<np::nn::MaxPool2d>("peak", 2);
  np::nn::AvgPool2d& mean_ = add<np::nn::AvgPool2d>("mean", 2);
  np::nn::Dropout& dropout_ = add<np::nn::Dropout>("dropout", 0.25);
};

Arrays training(Device device) {
  auto net = made_on<Net>(device);
  np::nn::Sgd sgd({.learning_rate = 0.1, .momentum = 0.9});
  const np::nn::TrainStep step(net, sgd, [&](const Array& x, const Array& y) {
    return np::nn::softmax_cross_entropy(net(x), y);
  });
  const Array words = (np::arange(12).reshape({2, 6}) % 5).to(device);
  const Array labels = np::array({2, 0}).to(device);
  return {step(words, labels), step(words, labels), net.parameters()["conv.weight"]};
}

Arrays checkpoint(Device device) {
  auto net = made_on<np::nn::Dense>(device, 3, 2);
  np::nn::AdamW adam;
  const auto train = [&] {
    const auto loss = [&](const Array& x) { return np::sum(np::square(net(x))); };
    const auto [value, gradients] = np::nn::value_and_grad(net, loss)(wave({4, 3}, device));
    adam.update(net, gradients);
    return value;
  };
  train();
  std::vector<std::byte> weights;
  std::vector<std::byte> state;
  np::savez(weights, net.parameters());
  np::savez(state, adam.state());
  net.load_parameters(np::load_npz(weights));
  adam.load_state(np::load_npz(state));
  adam.set_learning_rate(0.1);
  return {train(), train()};
}

Arrays shuffles(Device device) {
  np::random::Generator rng(1);
  const Array x = wave({6}, device);
  return {rng.choice(x, {4}), rng.permutation(x), rng.normal({6}, {.loc = x})};
}

Arrays transforms(Device device) {
  const Array x = wave({3}, device);
  const auto f = [&](const Array& v) { return v * v * x; };
  const auto total = [&](const Array& v) { return np::sum(f(v)); };
  const auto unrelated = [&](const Array&) { return np::sum(x); };
  return {np::jacobian(f)(x), np::hessian(total)(x), np::vmap(f)(wave({2, 3}, device)),
          np::grad(unrelated)(x), np::GradOperation()(f)(x)[0]};
}

Arrays plans(Device device) {
  const Array x = wave({3}, device);
  const auto scaled = np::jit([&](const Array& v, const Array& scale) { return v * scale + x; });
  const auto captured = np::jit([&](const Array& scale) { return x * scale; });
  const auto leading = np::jit([](const Array& rate, const Array& v) { return v * np::exp(rate); });
  return {scaled(x, 2.0), scaled(x, 0.5), captured(3.0), leading(0.5, x), leading(-1.0, x)};
}

Arrays graphs(Device device) {
  const Array x = np::variable(wave({3}, device), "x");
  const Array unused = np::variable(wave({2}, device), "unused");
  const Array y = np::mean(x * x + np::constant(wave({3}, device)));
  EXPECT_THAT(np::to_dot(y), testing::HasSubstr("mean"));
  return np::gradients(y, {x, unused});
}

Arrays writes(Device device) {
  Array x = wave({3, 4}, device);
  const Array before = x;
  x.at(x < 0) = 0;
  x.at(1, np::slice(1, 3)) = {7, 8};
  x.at({0, 2}, -1) += 1;
  return {x, before, x(x > 0.5), before({true, false, true})};
}

struct Program {
  std::string name;
  Arrays (*run)(Device device);
};

class ProgramTest : public testing::TestWithParam<Program> {
 protected:
  static Arrays run(Device context, Device device) {
    const np::ScopedContext scope({.device = context});
    np::random::seed(0);
    return GetParam().run(device);
  }

  static void expect_results_of_the_cpu(Device context) {
    const Arrays expected = run(Device::cpu(), Device::cpu());
    const Arrays results = run(context, Device::gpu());
    for (size_t i = 0; i < expected.size(); ++i) {
      SCOPED_TRACE(i);
      EXPECT_EQ(results[i].device(), Device::gpu());
      EXPECT_THAT(results[i].to_vector<float>(),
                  testing::Pointwise(testing::FloatNear(1e-5), expected[i].to_vector<float>()));
    }
  }
};

TEST_P(ProgramTest, RunsWhereItsArraysWereMoved) { expect_results_of_the_cpu(Device::cpu()); }
TEST_P(ProgramTest, RunsOnTheContextsDevice) { expect_results_of_the_cpu(Device::gpu()); }

INSTANTIATE_TEST_SUITE_P(All, ProgramTest,
                         testing::ValuesIn<std::vector<Program>>({{"training", training},
                                                                  {"checkpoint", checkpoint},
                                                                  {"shuffles", shuffles},
                                                                  {"transforms", transforms},
                                                                  {"plans", plans},
                                                                  {"graphs", graphs},
                                                                  {"writes", writes}}),
                         [](const auto& test) { return test.param.name; });

TEST(SpecialValueTest, NanIsFoundWithAndWithoutJit) {
  const auto clean = [](const Array& x) { return np::where(np::isnan(x), -1, x); };
  const Array x = np::array({np::nan, 2.0, np::inf, np::nan}).to(Device::gpu());
  for (const Array& result : {clean(x), np::jit(clean)(x)}) {
    EXPECT_THAT(result.to_vector<float>(), testing::ElementsAre(-1, 2, np::inf, -1));
  }
}

TEST(SpecialValueTest, AnInfinityLessOrOverItselfIsNan) {
  const Array x = np::full({67}, np::inf).to(Device::gpu());
  const Array same = np::broadcast_to(x(0), {67});
  for (int i = 0;
       const Array& result : {x - x, x / x, x + -x, np::diff(same), same / np::flip(same)}) {
    SCOPED_TRACE(i++);
    EXPECT_TRUE(np::all(np::isnan(result)));
  }
}

TEST(EmptyAxisTest, HasNoIndexToReadOrWrite) {
  const Array index = np::array({0}).to(Device::gpu());
  Array empty = wave({4}, Device::gpu())(np::slice(4, 4));
  EXPECT_THROW(np::eval(empty(index)), np::IndexError);
  EXPECT_THROW((empty.at(index) = 1, np::eval(empty)), np::IndexError);
}

TEST(OpaqueTest, ElementsOfAnySizeAreIndexedAndPrintedAsOnTheCpu) {
  for (const np::DType dtype : {"<c8", "|S3", "|S6", "|S16", "<m8[s]"}) {
    const Array letters = (np::arange(6 * dtype.itemsize()) % 26 + 65).astype(np::uint8);
    const auto rearranged = [&](Device device) {
      Array x = letters.view(dtype).to(device);
      x.at({0, 3}) = x(np::slice(1, 3));
      return np::concatenate({x({4, 0}), np::flip(x)(np::slice(1, np::none, 2))});
    };
    const Array there = rearranged(Device::gpu());
    const Array here = rearranged(Device::cpu());
    EXPECT_EQ(there.device(), Device::gpu());
    EXPECT_EQ(np::digest(there), np::digest(here)) << dtype;
    EXPECT_EQ(np::plain(there), np::plain(here));
    EXPECT_THAT(np::summary(there), testing::HasSubstr("Vulkan"));
  }
}

TEST(TransferTest, CellsAndOptimizersMoveNothingWhateverTheContext) {
  auto net = made_on<Net>(Device::gpu());
  np::nn::Adam adam;
  const auto loss = [&](const Array& x) { return np::sum(net(x)); };
  const np::nn::TrainStep step(net, adam, loss);
  const Array words = np::zeros({2, 6}, np::int32).to(Device::gpu());
  np::eval(step(words));
  np::reset_stats();
  np::eval(loss(words));
  EXPECT_EQ(np::stats().transfers, 0);
  np::reset_stats();
  np::eval(step(words));
  EXPECT_EQ(np::stats().transfers, 0);
}

TEST(ParameterTest, APlanMayReadThousandsOfArrays) {
  Arrays parts;
  for (int k = 0; k < 2000; ++k) parts.push_back(np::full(2, k).to(Device::gpu()));
  const auto total = np::jit(
      [](const Arrays& all) { return std::accumulate(all.begin() + 1, all.end(), all[0]); });
  EXPECT_THAT(total(parts).to_vector<int>(), testing::Each(1999 * 1000));
}

}  // namespace
