// Complex arrays in C++: numbers, fusion, and gradients that are known in closed form.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <tuple>
#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::testing {
namespace {

namespace np = weft;
using Complex = std::complex<float>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::complex<double> kI(0, 1);

Array spiral(int64_t count) {
  const Array t = np::arange(count, float32) / static_cast<double>(count);
  return np::complex(t + 0.5, 1 - 3 * t);
}

void expect_near(const Array& actual, const Array& expected) {
  ASSERT_EQ(actual.dtype(), expected.dtype());
  EXPECT_THAT(np::real(actual), IsCloseTo(np::real(expected)));
  EXPECT_THAT(np::imag(actual), IsCloseTo(np::imag(expected)));
}

TEST(ComplexTest, AStdComplexIsWeak) {
  const Array z = np::array({1.0, 2.0}) * kI;
  EXPECT_EQ(z.dtype(), complex64);
  EXPECT_EQ(z.item<Complex>(1), Complex(0, 2));
  EXPECT_THAT((kI + np::array({1, 2})).to_vector<Complex>(),
              ElementsAre(Complex(1, 1), Complex(2, 1)));
  EXPECT_THAT(np::array({kI, 2}).to_vector<Complex>(), ElementsAre(Complex(0, 1), Complex(2, 0)));
  EXPECT_EQ(np::array(std::vector<Complex>{{3, 4}}).dtype(), complex64);
}

TEST(ComplexTest, NothingDropsAnImaginaryPart) {
  Array x = np::ones(2);
  EXPECT_THROW(spiral(1).item<float>(), DTypeError);
  EXPECT_THROW(spiral(2).astype(float32), DTypeError);
  EXPECT_THROW(x += kI, DTypeError);
  EXPECT_THROW(x.at(0) = kI, DTypeError);
}

TEST(ComplexTest, AnExpressionIsOneKernel) {
  const Array z = spiral(20'000);
  eval(z);
  const auto f = [](const Array& a) { return np::conj(a) * a * kI + a / (a + 2); };
  EXPECT_THAT(explain(f, z), HasSubstr("1 kernel;"));
  const std::vector<Complex> given = z.to_vector<Complex>();
  std::vector<Complex> wanted;
  wanted.reserve(given.size());
  for (const Complex a : given) wanted.push_back(std::conj(a) * a * Complex(0, 1) + a / (a + 2.0F));
  expect_near(f(z), np::array(wanted));
  expect_near(jit(f)(z), np::array(wanted));
}

TEST(ComplexTest, AGradientPointsUphill) {
  const Array z = spiral(5);
  const Array c = np::flip(z) * kI;
  expect_near(grad([](const Array& a) { return np::sum(np::square(np::abs(a))); })(z), 2 * z);
  expect_near(grad([&](const Array& a) { return np::sum(np::real(c * a)); })(z), np::conj(c));
  expect_near(grad([](const Array& a) { return np::sum(np::imag(np::exp(a))); })(z),
              kI * np::conj(np::exp(z)));
  expect_near(jvp(np::log, std::tuple(z), std::tuple(c)).second, c / z);
  EXPECT_THROW(grad([](const Array& a) { return np::sum(a); })(z), DTypeError);
}

TEST(ComplexTest, AFunctionIsSmoothAcrossTheRealAxis) {
  const Array z = np::array({4.0, 0.25}).astype(complex64);
  expect_near(jvp(np::sqrt, std::tuple(z), std::tuple(np::full(2, kI))).second,
              np::array({0.25, 1.0}) * kI);
}

TEST(ComplexTest, ALoopCarriesAComplexNumberAndItsGradient) {
  const auto turned = [](const Array& z) {
    return fori_loop(0, 301, [](const Array&, const Array& a) { return a * kI; }, z);
  };
  const Array z = spiral(3);
  for (int round = 0; round < 30; ++round) expect_near(turned(z), z * kI);
  expect_near(grad([&](const Array& a) { return np::sum(np::real(turned(a))); })(z),
              np::full(3, -kI));
}

TEST(ComplexTest, WritesAndIndexedSumsKeepBothParts) {
  Array z = np::zeros({300, 200}, complex64) + kI;
  z.at(slice(1, -1), slice(1, -1)) = z(slice(1, -1), slice(1, -1)) * kI + kI;
  z.at(np::array({0, 0, 5}), 3).add(kI + 2.0);
  EXPECT_EQ(z.item<Complex>(0, 0), Complex(0, 1));
  EXPECT_EQ(z.item<Complex>(7, 7), Complex(-1, 1));
  EXPECT_EQ(z.item<Complex>(0, 3), Complex(4, 3));
  EXPECT_EQ(z.item<Complex>(5, 3), Complex(1, 2));
}

TEST(FourierTest, BitsDoNotDependOnThreadsOrNeighbours) {
  const ScopedContext host({.device = Device::cpu()});
  for (const int64_t n : {96, 1009, 10'000}) {
    const Array lines = spiral(37 * n).reshape({37, n});
    const Array alone = np::fft::fft(lines(20)).view(float32);
    for (const int threads : {1, 3}) {
      const ScopedContext scope({.threads = threads});
      EXPECT_THAT(np::fft::fft(lines)(20).view(float32), HasBitsOf(alone));
      EXPECT_THAT(np::fft::fft(np::copy(lines.T()), none, 0).T()(20).view(float32),
                  HasBitsOf(alone));
    }
  }
}

}  // namespace
}  // namespace weft::testing
