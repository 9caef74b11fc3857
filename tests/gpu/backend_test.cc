// What is particular to running on a GPU: moving arrays, the work that a call takes, limits, and
// errors that come late. The conformance suite checks the values of every function.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <sstream>
#include <vector>

#include "weft/gpu/backend.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::Array;
using np::Device;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const np::detail::gpu::Capabilities& capabilities() {
  auto& backend = static_cast<np::detail::gpu::GpuBackend&>(backend_of(Device::gpu()));
  return backend.runtime().capabilities();
}

// In a real buffer, so that no fusion hides how it is read.
Array stored(const Array& x) {
  const Array moved = x.to(Device::gpu());
  np::eval(moved);
  return moved;
}

Array counting(const np::Shape& shape, np::DType dtype = np::float32) {
  const np::ScopedContext host({.device = Device::cpu()});
  return stored(np::arange(np::detail::element_count(shape), dtype).reshape(shape));
}

template <class Work>
np::Stats cost_of(const Work& work) {
  np::reset_stats();
  np::eval(work());
  return np::stats();
}

TEST(TransferTest, KeepsValuesWhateverTheLayout) {
  const Array x = np::arange(24, np::int16).reshape({4, 6}).T()(np::slice(1, np::none, 2));
  const Array there = x.to(Device::gpu());
  EXPECT_EQ(there.device(), Device::gpu());
  EXPECT_THAT(there(2).to(Device::cpu()).to_vector<int>(), ElementsAre(5, 11, 17, 23));
  EXPECT_EQ(there.item<int>(1, 3), 21);
  EXPECT_THAT(there(0).span<int16_t>(), ElementsAre(1, 7, 13, 19));
  EXPECT_EQ(np::zeros({0, 3}).to(Device::gpu()).to(Device::cpu()).shape(), np::Shape({0, 3}));
}

TEST(TransferTest, AResultOnTheCpuDoesNotTakeTheMemoryOfAnArgumentOnTheGpu) {
  const auto doubled = np::jit([](const Array& x) { return x.to(Device::cpu()) * 2; });
  EXPECT_EQ(doubled(np::ones(20'000).to(Device::gpu()) + 1).item<float>(-1), 4);
}

TEST(TransferTest, MixingDevicesSaysToCallTo) {
  EXPECT_THAT([] { return counting({3}) + np::ones(3); },
              ThrowsMessage<np::DeviceError>(HasSubstr("to()")));
}

TEST(TransferTest, NumbersBracesAndContainersFollowTheOperand) {
  Array x = counting({3});
  x.at({0, 2}) += std::vector<float>{10, 20};
  const Array y = np::where({true, false, true}, np::add(x, {1, 2, 3}), -1) * 2;
  EXPECT_EQ(y.device(), Device::gpu());
  EXPECT_THAT(y.to_vector<float>(), ElementsAre(22, -2, 50));
  EXPECT_EQ(np::get_context().device, Device::cpu());
}

TEST(TransferTest, EditLeavesTheArrayOnItsDevice) {
  Array x = counting({3});
  x.edit<float>([](std::span<float> values) { values[1] = 7; });
  EXPECT_EQ(x.device(), Device::gpu());
  EXPECT_THAT(x.to_vector<float>(), ElementsAre(0, 7, 2));
}

TEST(TransferTest, PassesThroughEveryTransform) {
  const auto f = [](const Array& x) {
    return np::sum(np::square(x.to(Device::gpu()))).to(Device::cpu());
  };
  const Array x = np::array({1.0, 2.0});
  EXPECT_EQ(np::grad(f)(x).device(), Device::cpu());
  EXPECT_THAT(np::jit(np::grad(f))(x).to_vector<float>(), ElementsAre(2, 4));
  EXPECT_THAT(np::vmap(f)(np::stack({x, 2 * x})).to_vector<float>(), ElementsAre(5, 20));
  const auto [value, pullback] = np::vjp([](const Array& v) { return np::sum(v); }, counting({2}));
  EXPECT_THAT(std::get<0>(pullback(3)).to_vector<float>(), ElementsAre(3, 3));
}

TEST(TransferTest, APlanKeepsEachDevicesWorkApart) {
  const auto f = np::jit([](const Array& there, const Array& here) {
    const Array total = np::sum(there);
    return total * (here + 1).to(Device::gpu());
  });
  EXPECT_EQ(f(np::ones(3).to(Device::gpu()), np::array(1.0)).item<float>(), 6);
}

TEST(TransferTest, AFactorisationOnTheHostIsTwoCountedTransfers) {
  const Array a = stored(np::array({{2.0, 0.0}, {0.0, 4.0}}));
  Array values;
  EXPECT_EQ(cost_of([&] { return values = np::linalg::eigvalsh(a); }).transfers, 2);
  EXPECT_EQ(values.device(), Device::gpu());
  EXPECT_FLOAT_EQ(values.item<float>(1), 4);
}

TEST(TransferTest, FilesHaveTheSameBytesAndLoadOntoTheContextsDevice) {
  const Array x = np::arange(12, np::float32).reshape({3, 4});
  EXPECT_EQ(np::digest(stored(x).T()), np::digest(x.T()));
  std::vector<std::byte> archive;
  std::vector<std::byte> single;
  std::stringstream text;
  np::savez(archive, stored(x));
  np::save(single, stored(x));
  np::savetxt(text, stored(x));

  const np::ScopedContext scope({.device = Device::gpu()});
  for (const Array& loaded : {np::load_npz(archive)["arr_0"], np::load(single),
                              np::loadtxt(text, {.dtype = np::float32})}) {
    EXPECT_EQ(loaded.device(), Device::gpu());
    EXPECT_EQ(loaded.to_vector<float>(), x.to_vector<float>());
  }
}

TEST(DisplayTest, SummariesAndPicturesAreThoseOfTheCpu) {
  const Array x = np::arange(3 * 40 * 50, np::float32).reshape({3, 40, 50}) / 6000;
  const auto on_vulkan = [](std::string line) {
    return line.replace(line.find("CPU"), 3, "Vulkan");
  };
  for (const Array& a : {x, x(0, 0, np::slice(3)), np::zeros(0), np::zeros({3, 0})}) {
    EXPECT_EQ(np::summary(stored(a)), on_vulkan(np::summary(a)));
    EXPECT_EQ(np::plain(stored(a)), np::plain(a));
  }
  const auto png = [](const np::Picture& picture) {
    std::vector<std::byte> bytes;
    picture.save(bytes);
    return bytes;
  };
  const std::vector<std::byte> expected[] = {png(np::rgb(x, {.mean = {0, 0, 0}})),
                                             png(np::chans(x))};
  const Array there = stored(x);
  const np::ScopedContext scope({.device = Device::gpu()});
  EXPECT_EQ(png(np::rgb(there, {.mean = {0, 0, 0}})), expected[0]);
  EXPECT_EQ(png(np::chans(there)), expected[1]);
  EXPECT_THAT(np::plt(there).svg(), HasSubstr("n=6000"));
}

Array chain(const Array& a, const Array& b) { return np::exp(a * b + 1) / 2 - a; }

TEST(DisplayTest, ComplexDoublesAreShownOnAnyDevice) {
  const Array pair = np::array({1.5, -2.0}, np::float64).view("complex128");
  EXPECT_THAT(np::summary(stored(pair)), HasSubstr("1.500-2.000j"));
}

TEST(WorkTest, AChainIsOneDispatchAndItsSumAtMostTwo) {
  const Array a = counting({1 << 20}) / (1 << 20);
  const Array b = counting({1 << 20}) / (1 << 21);
  np::eval(a, b);
  const np::Stats map = cost_of([&] { return chain(a, b); });
  EXPECT_EQ(map.kernels, 1);
  EXPECT_EQ(map.transfers, 0);
  const np::Stats sum = cost_of([&] { return np::sum(chain(a, b)); });
  EXPECT_LE(sum.kernels, 2);
  EXPECT_LT(sum.allocated_bytes, 1 << 16);
}

TEST(WorkTest, AnotherSizeOrScalarCompilesNothing) {
  const auto work = [](int64_t rows, int64_t columns, double scale) {
    const Array x = counting({rows, columns});
    const Array y = counting({columns, rows});
    np::reset_stats();
    np::eval(x * scale + y.T(), np::sum(x * scale), np::sum(x, 0), np::argmax(x), np::amax(x, 1),
             np::matmul(x, y), np::cumsum(x, 1), np::sort(x), x({1, 0}));
    return np::stats().compilations;
  };
  EXPECT_GT(work(4, 8, 2), 0);
  EXPECT_EQ(work(37, 5, 3), 0);
  EXPECT_EQ(work(201, 1003, 0.5), 0);
}

TEST(WorkTest, ATrainingStepMovesOnlyItsBatchAndCompilesOnce) {
  const Array images = np::randn({32, 20});
  const Array labels = np::argmax(images(np::slice(), np::slice(4)), 1);
  const np::ScopedContext scope({.device = Device::gpu()});
  np::nn::Dense net(20, 4);
  np::nn::Adam adam({.learning_rate = 0.05});
  const np::nn::TrainStep step(net, adam, [&](const Array& x, const Array& y) {
    return np::nn::softmax_cross_entropy(net(x), y);
  });
  const auto next = [&] { return step(images.to(Device::gpu()), labels.to(Device::gpu())); };
  const float first = next().item<float>();
  for (int i = 0; i < 30; ++i) {
    adam.set_learning_rate(0.05 - 0.001 * i);
    const np::Stats cost = cost_of(next);
    ASSERT_EQ(cost.transfers, 2) << "step " << i;
    ASSERT_EQ(cost.compilations, 0) << "step " << i;
  }
  EXPECT_LT(next().item<float>(), first / 3);
}

TEST(WorkTest, MemoryReturnsToItsStartAndThePoolStaysSmall) {
  const np::ScopedContext scope({.device = Device::gpu()});
  const np::Stats before = np::stats();
  for (int k = 0; k < 2000; ++k) {
    const int64_t n = 100000 + 37 * k;
    ASSERT_EQ(np::sum(stored(np::ones(n, np::float32))).item<int64_t>(), n);
  }
  EXPECT_EQ(np::stats().live_bytes, before.live_bytes);
  EXPECT_LT(np::stats().pooled_bytes - before.pooled_bytes, 16 << 20);
}

TEST(WorkTest, AFullPoolOnTheGpuLeavesThatOfTheCpuAlone) {
  {
    const np::ScopedContext scope({.device = Device::gpu()});
    std::vector<Array> gigabyte;
    gigabyte.reserve(16);
    for (int k = 0; k < 16; ++k) gigabyte.push_back(stored(np::full(1 << 24, k, np::int32)));
  }
  for (const int n : {100'000, 1'000'000, 300'000}) {
    const Array descending = n - 1 - np::arange(n);
    std::vector<int> expected(n);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_TRUE(np::sort(descending).to_vector<int>() == expected);
    EXPECT_EQ(np::max(descending.to(Device::gpu())).item<int>(), n - 1);
  }

  // The CPU still keeps what it frees.
  Array block = np::sort(np::arange(1 << 20));
  const int64_t pooled = np::stats().pooled_bytes;
  block = Array();
  EXPECT_EQ(np::stats().pooled_bytes - pooled, 4 << 20);
}

TEST(LimitTest, MoreGroupsThanOneAxisHolds) {
  const int64_t n = (1 << 24) + 5;
  std::vector<int32_t> expected(n);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_TRUE((counting({n}, np::int32) + 1).to_vector<int32_t>() == expected);

  // A thread may make four elements, so only narrow ones need this many groups within 128 MiB.
  const np::ScopedContext scope({.device = Device::gpu()});
  const Array bytes = stored(np::ones(4 * n, np::uint8));
  EXPECT_EQ(np::sum(bytes, np::none, {.dtype = np::int32}).item<int64_t>(), 4 * n);
}

TEST(LimitTest, MoreInputsThanBindings) {
  std::vector<Array> parts;
  for (int k = 1; k <= 40; ++k) parts.push_back(stored(np::full(2, k, np::float32)));
  const auto total = np::jit([](const std::vector<Array>& all) {
    return std::accumulate(all.begin() + 1, all.end(), all[0]);
  });
  EXPECT_THAT(total(parts).to_vector<float>(), ElementsAre(820, 820));

  const Array cube = counting({2, 3, 4}, np::int8);
  const Array one = stored(np::array({1, 0}));
  EXPECT_THAT(cube(one, one + 1, counting({2}, np::int16)).to_vector<int>(), ElementsAre(20, 5));
}

TEST(LimitTest, AnArrayPastOneBufferNamesTheLimit) {
  const np::ScopedContext scope({.device = Device::gpu()});
  const int64_t limit = capabilities().buffer_bytes;
  EXPECT_THAT([&] { np::eval(np::ones(limit / 4 + 1024, np::float32) * 3); },
              ThrowsMessage<np::ValueError>(HasSubstr(std::to_string(limit))));
  EXPECT_THAT([] { return np::sum(np::broadcast_to(counting({2}), {int64_t{1} << 31, 2})); },
              ThrowsMessage<np::ValueError>(HasSubstr("2^31")));
  EXPECT_THAT((np::ones(1 << 20, np::float32) * 3).to_vector<float>(), Each(3));
}

TEST(LimitTest, AnArrayMayPassOneBindingIfShadersFindItByAddress) {
  const np::ScopedContext scope({.device = Device::gpu()});
  const int64_t n = std::min<int64_t>(capabilities().binding_bytes / 8 + 1000, 600'000'000);
  if (!capabilities().has_addresses) {
    EXPECT_THROW(np::eval(np::arange(n, np::int64)), np::ValueError);
    return;
  }
  const Array x = stored(np::arange(n, np::int64));
  EXPECT_THAT((x(np::slice(-2, np::none)) + 1).to_vector<int64_t>(), ElementsAre(n - 1, n));
  EXPECT_EQ(np::sum(x).item<int64_t>(), n * (n - 1) / 2);
}

TEST(LimitTest, ViewsStartAtAnyOffset) {
  const Array x = counting({20});
  EXPECT_THAT(x(np::slice(3, np::none))({0, 2, 16}).to_vector<float>(), ElementsAre(3, 5, 19));
  EXPECT_THAT((x(np::slice(1, 4)) + x(np::slice(6, 9))).to_vector<float>(), ElementsAre(7, 9, 11));
  const auto twice = np::jit([](const Array& v) { return v * 2; });
  EXPECT_THAT(twice(counting({300}, np::int16)(np::slice(131, 134))).to_vector<int>(),
              ElementsAre(262, 264, 266));
}

TEST(LimitTest, Float64IsComputedOrRefusedButNeverNarrowed) {
  const auto third = [] {
    return (np::array(1, np::float64).to(Device::gpu()) / 3).item<double>();
  };
  if (capabilities().float64) {
    EXPECT_EQ(third(), 1.0 / 3);
  } else {
    EXPECT_THAT(third, ThrowsMessage<np::DTypeError>(HasSubstr("has no float64")));
  }
}

TEST(LateErrorTest, ReachesEveryReadOfWhatDependsOnItAndNoOther) {
  const Array x = counting({5});
  const Array bad = np::take(x, stored(np::array({1, 7})));
  const Array later = np::sum(bad * 2) + 1;
  const auto names_it = ThrowsMessage<np::IndexError>(
      testing::AllOf(testing::StartsWith("take:"), HasSubstr("index 7"), HasSubstr("size 5")));
  EXPECT_EQ(np::sum(x).item<float>(), 10);
  EXPECT_THAT([&] { later.item<float>(); }, names_it);
  EXPECT_THAT([&] { np::eval(later * 2); }, names_it);
  EXPECT_THAT([&] { bad.to(Device::cpu()); }, names_it);
  EXPECT_THAT([] { np::eval(np::power(counting({3}, np::int32), stored(np::array({1, -2, 1})))); },
              ThrowsMessage<np::ValueError>(HasSubstr("negative integer powers")));
}

TEST(LateErrorTest, SpoilsOnlyOneRunOfAPlan) {
  const auto pick = np::jit([](const Array& x, const Array& at) { return np::take(x, at) + 1; });
  const Array x = counting({5});
  const Array bad = pick(x, stored(np::array({1, 2'000'000'000})));
  EXPECT_THAT(pick(x, stored(np::array({1, 4}))).to_vector<float>(), ElementsAre(2, 5));
  EXPECT_THAT([&] { bad.to_vector<float>(); },
              ThrowsMessage<np::IndexError>(testing::StartsWith("take: index 2000000000")));
}

TEST(LateErrorTest, OutlivesManyCleanChecks) {
  const Array x = counting({5});
  const Array good = stored(np::array({0, 1}));
  Array total = x(stored(np::array({0, -6})));
  for (int i = 0; i < 300; ++i) total = total(good) + x(good);
  EXPECT_THAT([&] { np::eval(total); }, ThrowsMessage<np::IndexError>(HasSubstr("index -6")));
}

// Small integers, whose sums and products are exact in any order and dtype.
Array small_integers(np::random::Generator& rng, const np::Shape& shape, np::DType dtype) {
  return rng.integers(-3, 4, shape).astype(dtype);
}

TEST(KernelTest, ReductionsAgreeWithLoopsHoweverThreadsShareThem) {
  np::random::Generator rng(1);
  for (const auto& [rows, columns] : std::vector<std::pair<int, int>>{
           {1, 70001}, {3, 40003}, {40003, 3}, {33, 1025}, {1025, 33}, {5000, 64}, {257, 257}}) {
    const Array x = small_integers(rng, {rows, columns}, np::float32);
    const std::vector<float> values = x.to_vector<float>();
    for (const int axis : {0, 1}) {
      std::vector<float> sums(axis == 0 ? columns : rows);
      std::vector<float> peaks(sums.size(), -9);
      std::vector<int64_t> firsts(sums.size());
      for (int i = 0; i < rows * columns; ++i) {
        const int kept = axis == 0 ? i % columns : i / columns;
        sums[kept] += values[i];
        if (values[i] > peaks[kept]) firsts[kept] = axis == 0 ? i / columns : i % columns;
        peaks[kept] = std::max(peaks[kept], values[i]);
      }
      SCOPED_TRACE(testing::Message() << rows << " x " << columns << ", axis " << axis);
      EXPECT_TRUE(np::sum(stored(x), axis).to_vector<float>() == sums);
      EXPECT_TRUE(np::argmax(stored(x), axis).to_vector<int64_t>() == firsts);
    }
  }
  Array spikes = np::zeros(300000);
  spikes.at({123457, 290000}) = np::nan;
  EXPECT_EQ(np::argmin(stored(spikes)).item<int64_t>(), 123457);
}

TEST(KernelTest, ProductsAgreeWithTheCpuInEveryTiling) {
  np::random::Generator rng(2);
  for (const np::DType dtype : {np::float32, np::int64}) {
    for (const auto& [batch, m, k, n] : std::vector<std::array<int, 4>>{{1, 65, 17, 67},
                                                                        {3, 20, 300, 12},
                                                                        {1, 1, 5000, 70},
                                                                        {50, 3, 3, 3},
                                                                        {1, 9, 0, 9},
                                                                        {33, 129, 21, 131}}) {
      const Array a = small_integers(rng, {batch, m, k}, dtype);
      const Array b = small_integers(rng, {batch, k, n}, dtype);
      const auto transposed = [](const Array& x) {
        return np::swapaxes(stored(np::copy(np::swapaxes(x, 1, 2))), 1, 2);
      };
      const std::vector<int> expected = np::matmul(a, b).to_vector<int>();
      SCOPED_TRACE(testing::Message() << dtype << ' ' << a.shape() << " by " << b.shape());
      EXPECT_TRUE(np::matmul(stored(a), stored(b)).to_vector<int>() == expected);
      EXPECT_TRUE(np::matmul(transposed(a), transposed(b)).to_vector<int>() == expected);
    }
  }
}

TEST(KernelTest, RandomIntegersAndUniformsHaveTheBitsOfTheCpu) {
  const auto draw = [](Device device) {
    const np::ScopedContext scope({.device = device});
    np::random::Generator rng(42);
    const Array integers = rng.integers(-5, 1000000007, {1001});
    return np::digest(integers, rng.uniform({1001}));
  };
  EXPECT_EQ(draw(Device::gpu()), draw(Device::cpu()));
}

}  // namespace
