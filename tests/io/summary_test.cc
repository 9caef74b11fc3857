#include "weft/io/summary.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <limits>
#include <locale>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/runtime/apply.h"
#include "weft/io/formatters.h"
#include "weft/io/npy.h"
#include "weft/tests/support/data.h"

namespace weft {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

using Lines = std::vector<std::pair<Array, std::string>>;

void expect_summaries(const Lines& lines) {
  for (const auto& [x, line] : lines) EXPECT_EQ(summary(x), line);
}

Array computed(Array x) {
  eval(x);
  return x;
}

// Large enough to stay deferred.
Array deferred() { return computed(ones({2, 50'000})) + 1; }

// The mean and deviation of a summary, with all their digits.
std::pair<double, double> moments(const Array& x) {
  const ScopedDisplay scope({.precision = 17, .sci_mode = true});
  const std::string line = summary(x);
  const auto after = [&](const std::string& label) {
    return std::stod(line.substr(line.find(label) + label.size()));
  };
  return {after("μ="), after("σ=")};
}

TEST(SummaryTest, SmallArraysShowTheFieldsThatApply) {
  expect_summaries({
      {array({{-0.178, 0.685}, {-0.253, 0.419}}),
       "Array[2, 2] n=4 x∈[-0.253, 0.685] μ=0.168 σ=0.457 CPU [[-0.178, 0.685], [-0.253, 0.419]]"},
      {array(1.5), "Array CPU 1.500"},
      {array({1.0, 2.0}), "Array[2] μ=1.500 σ=0.707 CPU [1.000, 2.000]"},
      {zeros(12, float64), "Array[12] f64 all_zeros CPU"},
      {array({1, 2, 3}), "Array[3] i32 x∈[1, 3] μ=2.000 σ=1.000 CPU [1, 2, 3]"},
      {array({true, false, true}),
       "Array[3] bool x∈[False, True] μ=0.667 σ=0.577 CPU [True, False, True]"},
      {array({0.0, 1000.0, 1001.0, nan}),
       "Array[4] x∈[0., 1.001e+03] μ=667.000 σ=577.639 NaN! CPU [0., 1000.000, 1.001e+03, nan]"},
      {full(11, nan), "Array[11] NaN! CPU"},
      {array({0.0, -0.0}), "Array[2] all_zeros CPU [0., 0.]"},
      {zeros({1, 1}), "Array[1, 1] CPU [[0.]]"},
      {array({0.0, 0.0, -nan}), "Array[3] μ=0. σ=0. NaN! CPU [0., 0., nan]"},
      {array({1.0, inf, 3.0}, float16),
       "Array[3] f16 μ=2.000 σ=1.414 +Inf! CPU [1.000, inf, 3.000]"},
      {array({-inf, 2.0}, bfloat16), "Array[2] bf16 -Inf! CPU [-inf, 2.000]"},
      {array({1e-4, 9e-5}, float64), "Array[2] f64 μ=9.500e-05 σ=7.071e-06 CPU [0.000, 9.000e-05]"},
      {full(11, UINT64_MAX, uint64),
       "Array[11] u64 x∈[18446744073709551615, 18446744073709551615] μ=1.845e+19 σ=0. CPU"},
      {array({-128, 127, 127}, int8),
       "Array[3] i8 x∈[-128, 127] μ=42.000 σ=147.224 CPU [-128, 127, 127]"},
  });
}

TEST(SummaryTest, EmptyArraysHaveNoStatistics) {
  expect_summaries({
      {zeros({0, 3}), "Array[0, 3] n=0 empty CPU"},
      {zeros(0), "Array[0] empty CPU"},
      {zeros({3, 0}), "Array[3, 0] n=0 empty CPU"},
  });
}

TEST(SummaryTest, ValuesNearTheLimitsOfFloat64NeitherOverflowNorVanish) {
  const Array steps = arange(1, 12, float64);  // Mean 6, deviation sqrt(11).
  expect_summaries({
      {steps * 1e307, "Array[11] f64 x∈[1.000e+307, 1.100e+308] μ=6.000e+307 σ=3.317e+307 CPU"},
      {steps * -1e-310,
       "Array[11] f64 x∈[-1.100e-309, -1.000e-310] μ=-6.000e-310 σ=3.317e-310 CPU"},
      {(steps - 6) * 0x1p1021, "Array[11] f64 x∈[-1.124e+308, 1.124e+308] μ=0. σ=7.453e+307 CPU"},
  });
}

TEST(SummaryTest, MomentsMatchHigherPrecisionWithAndWithoutNonFiniteValues) {
  std::mt19937_64 random(1);
  for (const double intruder : {1.0, inf, -inf, nan}) {
    std::vector<float> values(30'011);
    std::ranges::generate(values, [&] { return 1e4 + (random() % 1000) / 64.0; });
    for (int i = 0; i < 100; ++i) values[random() % values.size()] = intruder;
    const auto [mean, deviation] = moments(array(values));

    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    long double sum = 0;
    long double squares = 0;
    for (const float value : values) sum += value;
    const long double exact = sum / values.size();
    for (const float value : values) squares += (value - exact) * (value - exact);
    EXPECT_NEAR(mean / exact, 1, 1e-14) << intruder;
    EXPECT_NEAR(deviation / std::sqrt(squares / (values.size() - 1)), 1, 1e-14) << intruder;
  }
}

TEST(SummaryTest, MomentsMatchTheValuesThatNistCertifies) {
  const auto table = testing::data_file("strd/certified.tsv");
  if (!table) GTEST_SKIP() << "needs WEFT_DATA";
  std::ifstream rows(*table);
  std::string name;
  std::getline(rows, name);
  int sets = 0;
  for (double n, mean, deviation, lag; rows >> name >> n >> mean >> deviation >> lag; ++sets) {
    std::ifstream file(table->parent_path() / (name + ".txt"));
    const std::vector<double> values(std::istream_iterator<double>(file), {});
    ASSERT_EQ(values.size(), n) << name;
    const auto found = moments(array(values));
    // Results are certified to 15 digits, and for the decimal text, which float64 rounds.
    const double input_error = std::abs(mean) * std::numeric_limits<double>::epsilon() / 2;
    EXPECT_NEAR(found.first, mean, 1e-14 * std::abs(mean)) << name;
    EXPECT_NEAR(found.second, deviation, 1e-14 * deviation + input_error) << name;
  }
  EXPECT_EQ(sets, 9);
}

TEST(SummaryTest, LargeArraysTakeAtMostTwoPassesAndAreNotCopied) {
  const ScopedContext two_threads({.threads = 2});
  const auto expect_passes = [](const Array& x, int passes) {
    eval(x);
    reset_stats();
    const std::string line = summary(x);
    EXPECT_EQ(stats().kernels, passes) << line;
    EXPECT_LT(stats().peak_bytes - stats().live_bytes, 100'000) << line;
  };
  for (const DType dtype : {float16, float32, float64}) {
    for (const auto& [last, passes] : {std::pair(2.0, 1), {inf, 2}, {nan, 2}}) {
      Array x = (arange(2051 * 2049) % 7).astype(dtype).reshape({2051, 2049});
      x.at(5, -1) = last;
      expect_passes(x, passes);
      expect_passes(x.T(), passes);
      expect_passes(x(slice(2048), slice(1, none)), passes);
    }
  }
  expect_passes(arange(1 << 22) % 7 + 1'000'000, 1);
}

TEST(SummaryTest, LargeArraysOfAnyLayoutAndSizeMatchHigherPrecision) {
  std::mt19937_64 random(2);
  std::normal_distribution<double> normal;
  const auto noise = [&](double center, double spread) {
    std::vector<double> values(3 * 100'003);
    std::ranges::generate(values, [&] { return center + spread * normal(random); });
    return array(values).reshape({3, -1});
  };
  // Its first values say nothing about the rest.
  Array misleading = noise(1e3, 1);
  misleading.at(0, 0) = 0;
  Array holed = noise(0, 1);
  holed.at(1) = nan;
  holed.at(2, -1) = -inf;
  for (const Array& whole : {noise(0, 1), noise(5, 1), noise(1e9, 1), noise(0, 1e307),
                             noise(1e-300, 1e-301), noise(0, 1e9).astype(int64), misleading,
                             misleading.astype(int16), noise(0, 1) > 1, holed}) {
    for (const Array& x : {whole, whole(slice(), slice(1, none)), whole(slice(), slice(50'000)),
                           whole.reshape({-1, 3})(slice(none, none, -2), slice(2))}) {
      const Array copy = contiguous(x.astype(float64));
      std::vector<long double> finite;
      std::ranges::copy_if(copy.span<double>(), std::back_inserter(finite),
                           [](double value) { return std::isfinite(value); });
      const long double origin = finite[0];
      long double sum = 0;
      long double squares = 0;
      for (const long double value : finite) sum += value - origin;
      const long double mean = origin + sum / finite.size();
      for (const long double value : finite) squares += (value - mean) * (value - mean);
      const long double deviation = std::sqrt(squares / (finite.size() - 1));

      const auto found = moments(x);
      const auto [low, high] = std::ranges::minmax(finite);
      EXPECT_NEAR((found.first - mean) / std::max(-low, high), 0, 1e-15) << summary(x);
      // The means of the parts are rounded to a long double before they are compared.
      const double merging =
          std::abs(mean) / deviation * std::numeric_limits<long double>::epsilon();
      EXPECT_NEAR(found.second / deviation, 1, 1e-14 + merging) << summary(x);
      const std::string extremes = summary(array({low, low, high}, float64).astype(x.dtype()));
      const size_t range = extremes.find("x∈");
      EXPECT_THAT(summary(x), HasSubstr(extremes.substr(range, extremes.find("μ") - range)));
    }
  }
  EXPECT_THAT(summary(holed), EndsWith(" -Inf! NaN! CPU"));
  holed.at(1) = inf;
  EXPECT_THAT(summary(holed), EndsWith(" +Inf! -Inf! CPU"));
  EXPECT_EQ(summary(full(5000, nan)), "Array[5000] NaN! CPU");
  EXPECT_THAT(summary(full(5000, UINT64_MAX, uint64)), HasSubstr("[18446744073709551615, "));
}

TEST(SummaryTest, HugeBroadcastViewCountsRepeatsWithoutVisitingThem) {
  const Array row = array({1.0, 3.0, nan});
  expect_summaries({
      {detail::prim::broadcast(row, {4, 3}),
       "Array[4, 3] n=12 x∈[1.000, 3.000] μ=2.000 σ=1.069 NaN! CPU"},
      {detail::prim::broadcast(row, {1'000'000'000'000, 3}),
       "Array[1000000000000, 3] n=3000000000000 x∈[1.000, 3.000] μ=2.000 σ=1.000 NaN! CPU"},
  });
}

TEST(SummaryTest, StridedViewCountsOnlyItsOwnElements) {
  // Holds 2, 0, 6, 4, 10 and 8.
  const Array view = arange(12).reshape({3, 4})(slice(), slice(2, none, -2)).T();
  EXPECT_EQ(summary(view),
            "Array[2, 3] i32 n=6 x∈[0, 10] μ=5.000 σ=3.742 CPU [[2, 6, 10], [0, 4, 8]]");
}

TEST(SummaryTest, DeferredArrayIsTaggedOnceAndKeepsItsValue) {
  const Array x = deferred();
  EXPECT_EQ(summary(x), "Array[2, 50000] n=100000 x∈[2.000, 2.000] μ=2.000 σ=0. CPU pending(add)");
  EXPECT_THAT(summary(x), EndsWith("CPU"));
  EXPECT_THAT(verbose(deferred()), EndsWith("CPU pending(add)"));
}

TEST(SummaryTest, WithoutAutoRealizeNothingIsComputed) {
  const ScopedDisplay scope({.auto_realize = false});
  const Array x = deferred();
  reset_stats();
  EXPECT_EQ(summary(x), "Array[2, 50000] n=100000 CPU pending(add)");
  EXPECT_EQ(deeper(x), summary(x) + "\n  Array[50000] CPU\n  Array[50000] CPU");
  EXPECT_EQ(stats().kernels, 0);
  EXPECT_THAT(summary(computed(x)), HasSubstr("μ=2.000"));
}

TEST(SummaryTest, TrackedArrayIsTaggedAndItsTraceRecordsNothing) {
  detail::ScopedTrace trace(detail::Trace::Kind::kReverse);
  const Array source = array({{1.0}, {2.0}}).T();
  const Array x(detail::start_tracking(detail::node_of(source), trace.trace()));
  EXPECT_EQ(deeper(x),
            "Array[1, 2] μ=1.500 σ=0.707 grad CPU [[1.000, 2.000]]\n"
            "  Array[2] μ=1.500 σ=0.707 CPU [1.000, 2.000]");
  EXPECT_EQ(plain(x), "[[1. 2.]]");
  const Array large(detail::start_tracking(detail::node_of(deferred()), trace.trace()));
  EXPECT_THAT(summary(large), HasSubstr("μ=2.000 σ=0. grad CPU"));
  EXPECT_EQ(trace.close().size(), 2);  // The arguments themselves.
}

class ImageSummaryTest : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto path = testing::data_file("mysteryman.npy");
    if (!path) GTEST_SKIP() << "needs WEFT_DATA";
    image_ = load(*path);
  }

  Array image_;
};

TEST_F(ImageSummaryTest, NonFiniteValuesAreNamedAndLeftOutOfStatistics) {
  Array spicy = image_(0, 0, slice(12));
  spicy.at(0) *= 10000;
  spicy.at(1) /= 10000;
  spicy.at(slice(2, 5)) = {inf, -inf, nan};
  EXPECT_EQ(
      summary(spicy.reshape({2, 6})),
      "Array[2, 6] n=12 x∈[-3.541e+03, -3.369e-05] μ=-393.776 σ=1.180e+03 +Inf! -Inf! NaN! CPU");
}

TEST_F(ImageSummaryTest, DeferredResultNamesItsLastFunction) {
  EXPECT_EQ(summary(image_ * 0.3 + 0.5),
            "Array[3, 196, 196] n=115248 x∈[-0.135, 1.292] μ=0.384 σ=0.322 CPU pending(add)");
}

TEST_F(ImageSummaryTest, DeeperShowsEachLevel) {
  EXPECT_EQ(deeper(image_), R"(Array[3, 196, 196] n=115248 x∈[-2.118, 2.640] μ=-0.388 σ=1.073 CPU
  Array[196, 196] n=38416 x∈[-2.118, 2.249] μ=-0.324 σ=1.036 CPU
  Array[196, 196] n=38416 x∈[-1.966, 2.429] μ=-0.274 σ=0.973 CPU
  Array[196, 196] n=38416 x∈[-1.804, 2.640] μ=-0.567 σ=1.178 CPU)");
  EXPECT_EQ(deeper(image_(slice(3), slice(3), slice(5)), 2),
            R"(Array[3, 3, 5] n=45 x∈[-1.316, -0.197] μ=-0.593 σ=0.306 CPU
  Array[3, 5] n=15 x∈[-0.765, -0.337] μ=-0.492 σ=0.124 CPU
    Array[5] x∈[-0.440, -0.337] μ=-0.385 σ=0.041 CPU [-0.354, -0.337, -0.405, -0.440, -0.388]
    Array[5] x∈[-0.662, -0.405] μ=-0.512 σ=0.108 CPU [-0.405, -0.423, -0.491, -0.577, -0.662]
    Array[5] x∈[-0.765, -0.474] μ=-0.580 σ=0.125 CPU [-0.474, -0.474, -0.542, -0.645, -0.765]
  Array[3, 5] n=15 x∈[-0.513, -0.197] μ=-0.321 σ=0.099 CPU
    Array[5] x∈[-0.303, -0.197] μ=-0.243 σ=0.055 CPU [-0.197, -0.197, -0.303, -0.303, -0.215]
    Array[5] x∈[-0.408, -0.232] μ=-0.327 σ=0.084 CPU [-0.250, -0.232, -0.338, -0.408, -0.408]
    Array[5] x∈[-0.513, -0.285] μ=-0.394 σ=0.102 CPU [-0.303, -0.285, -0.390, -0.478, -0.513]
  Array[3, 5] n=15 x∈[-1.316, -0.672] μ=-0.964 σ=0.176 CPU
    Array[5] x∈[-0.985, -0.672] μ=-0.846 σ=0.123 CPU [-0.672, -0.985, -0.881, -0.776, -0.916]
    Array[5] x∈[-1.212, -0.724] μ=-0.989 σ=0.179 CPU [-0.724, -1.072, -0.968, -0.968, -1.212]
    Array[5] x∈[-1.316, -0.828] μ=-1.058 σ=0.179 CPU [-0.828, -1.125, -1.020, -1.003, -1.316])");
}

TEST(DeeperTest, StopsAtDepthZeroAndAtRows) {
  EXPECT_EQ(deeper(zeros({2, 11}), 0), "Array[2, 11] n=22 all_zeros CPU");
  EXPECT_EQ(deeper(zeros({1, 11}), 99), "Array[1, 11] all_zeros CPU\n  Array[11] all_zeros CPU");
  EXPECT_EQ(deeper(array(1.5)), "Array CPU 1.500");
  EXPECT_EQ(deeper(zeros({1, 0})), "Array[1, 0] n=0 empty CPU\n  Array[0] empty CPU");
  EXPECT_THROW(deeper(zeros(1), -1), ValueError);
}

TEST(DeeperTest, MarksSlicesThatAreLeftOut) {
  const ScopedDisplay scope({.indent = 1, .deeper_width = 1});
  EXPECT_EQ(deeper(zeros({2, 2, 11}), 2),
            "Array[2, 2, 11] n=44 all_zeros CPU\n"
            " Array[2, 11] n=22 all_zeros CPU\n"
            "  Array[11] all_zeros CPU\n"
            "  ...\n"
            " ...");
}

TEST(DeeperTest, CountsTheLinesPastTenThousand) {
  // Five levels of nine slices make 1 + 9 + ... + 9^5 = 66,430 lines, and 7,381 gaps.
  const std::string text = deeper(detail::prim::broadcast(array(1), {10, 10, 10, 10, 10, 11}), 5);
  EXPECT_EQ(std::ranges::count(text, '\n'), 10'000);
  EXPECT_THAT(text, EndsWith("\n... 63811 more lines"));
}

TEST(DisplayTest, OptionsChangeHowNumbersLook) {
  const std::pair<DisplayOptions, std::string> cases[] = {
      {{.precision = 1}, "[0., 0.0, 2.2e+03]"},
      {{.threshold_min = -1, .threshold_max = 4}, "[0., 3.000e-02, 2222.000]"},
      {{.sci_mode = true}, "[0., 3.000e-02, 2.222e+03]"},
      {{.sci_mode = false}, "[0., 0.030, 2222.000]"},
  };
  for (const auto& [options, values] : cases) {
    const ScopedDisplay scope(options);
    EXPECT_THAT(summary({0.0, 0.03, 2222.0}), EndsWith(values));
  }
}

TEST(DisplayTest, ColourMarksWarningsAndNotes) {
  const ScopedDisplay scope({.color = true});
  EXPECT_EQ(summary({inf, nan}), "Array[2] \33[31m+Inf!\33[0m \33[31mNaN!\33[0m CPU [inf, nan]");
  EXPECT_EQ(summary(zeros(0)), "Array[0] \33[38;2;127;127;127mempty\33[0m CPU");
  EXPECT_EQ(summary(zeros(11)), "Array[11] \33[38;2;127;127;127mall_zeros\33[0m CPU");
  EXPECT_THAT(summary(deferred()), EndsWith(" \33[38;2;127;127;127mpending(add)\33[0m"));
}

TEST(DisplayTest, ScopesNestOverTheProcessAndBelongToOneThread) {
  set_display({.precision = 5, .sci_mode = true});
  {
    const ScopedDisplay outer({.precision = 1});
    const ScopedDisplay inner({.sci_mode = none});
    set_display({.indent = 7});
    EXPECT_EQ(summary(1.5), "Array CPU 1.5");
    EXPECT_EQ(get_display().indent, 7);
    std::thread([] { EXPECT_EQ(summary(1.5), "Array CPU 1.50000e+00"); }).join();
  }
  EXPECT_EQ(summary(1.5), "Array CPU 1.50000e+00");
  reset_display();
  EXPECT_EQ(summary(1.5), "Array CPU 1.500");
}

TEST(DisplayTest, BadOptionIsNamedAndChangesNothing) {
  EXPECT_THAT([] { set_display({.precision = 5, .indent = -1}); },
              ThrowsMessage<ValueError>("set_display: indent must be from 0 to 100, got -1"));
  EXPECT_THROW(ScopedDisplay({.precision = -1}), ValueError);
  EXPECT_EQ(get_display().precision, 3);
}

TEST(DisplayTest, LocaleChangesNoByte) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale previous = std::locale::global({std::locale::classic(), new DecimalComma});
  std::ostringstream stream;
  stream << lovely << full(1000, 0.5);
  std::locale::global(previous);
  EXPECT_EQ(stream.str(), "Array[1000] x∈[0.500, 0.500] μ=0.500 σ=0. CPU");
}

TEST(FormattersTest, FormatStringsChooseValuesSummaryOrBoth) {
  const Array x = array({1, 2});
  const std::string line = "Array[2] i32 μ=1.500 σ=0.707 CPU [1, 2]";
  const std::string expected = "[1 2]|" + line + "|[1 2]\n" + line;
  EXPECT_EQ(fmt::format("{0}|{0:s}|{0:v}", x), expected);
  EXPECT_EQ(fmt::format("{}", std::vector{x, x}), "[[1 2], [1 2]]");
  EXPECT_THROW(std::ignore = fmt::format(fmt::runtime("{:.3f}"), x), fmt::format_error);
#ifdef __cpp_lib_format
  EXPECT_EQ(std::format("{0}|{0:s}|{0:v}", x), expected);
  EXPECT_THROW(std::ignore = std::vformat("{:.3f}", std::make_format_args(x)), std::format_error);
#endif
}

TEST(FormattersTest, FailedExpectationShowsTheSummaryAndTheValues) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(zeros({2, 6}, int8), ::testing::Property(&Array::ndim, 1)),
                          "Array[2, 6] i8 n=12 all_zeros CPU\n[[0 0 0 0 0 0]\n [0 0 0 0 0 0]]");
}

TEST(StreamTest, LovelySwitchesOneStreamUntilUnlovely) {
  std::ostringstream stream;
  std::ostringstream other;
  stream << lovely << array(1.5) << '|';
  other << array(1.5);
  stream << unlovely << array(1.5);
  EXPECT_EQ(stream.str(), "Array CPU 1.500|1.5");
  EXPECT_EQ(other.str(), "1.5");
}

TEST(StreamTest, MonkeyPatchSwitchesEveryStreamButNotPlainOrVerbose) {
  std::ostringstream stream;
  monkey_patch();
  stream << array(1.5) << '|' << plain({1, 2}) << '|';
  EXPECT_THAT(verbose({1, 2}), StartsWith("[1 2]\nArray[2] i32 μ=1.500"));
  monkey_patch(false);
  stream << array(1.5);
  EXPECT_EQ(stream.str(), "Array CPU 1.500|[1 2]|1.5");
}

}  // namespace
}  // namespace weft
