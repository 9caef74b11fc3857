// Worked examples under the default context, with what NumPy prints for them.

#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "weft/weft.h"

namespace np = weft;

namespace {

std::string shown(const np::Array& array) {
  return (std::ostringstream() << array << ' ' << array.dtype()).str();
}

class ExamplesTest : public testing::TestWithParam<np::Mode> {
  const np::ScopedContext scope_{{.mode = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(InBothModes, ExamplesTest,
                         testing::Values(np::Mode::pynative, np::Mode::graph));

TEST_P(ExamplesTest, Makers) {
  EXPECT_EQ(shown(np::array({1, 2, 3}, np::float32)), "[1. 2. 3.] float32");
  EXPECT_EQ(shown(np::arange(0, 5, 1)), "[0 1 2 3 4] int32");
  EXPECT_EQ(shown(np::tri(3, 3, 1)), "[[1. 1. 0.]\n [1. 1. 1.]\n [1. 1. 1.]] float32");
}

TEST_P(ExamplesTest, Manipulation) {
  EXPECT_EQ(shown(np::transpose(np::arange(10).reshape({5, 2}))),
            "[[0 2 4 6 8]\n [1 3 5 7 9]] int32");
  EXPECT_EQ(np::swapaxes(np::ones({1, 2, 3}), 0, 1).shape(), np::Shape({2, 1, 3}));
  const auto [a, b, c] = np::unpack<3>(np::split(np::arange(9), 3));
  EXPECT_EQ(shown(a) + shown(b) + shown(c), "[0 1 2] int32[3 4 5] int32[6 7 8] int32");
  EXPECT_EQ(shown(np::concatenate({np::arange(0, 5), np::arange(10, 15)})),
            "[ 0  1  2  3  4 10 11 12 13 14] int32");
}

TEST_P(ExamplesTest, Logic) {
  EXPECT_EQ(shown(np::less(np::arange(0, 5), np::arange(0, 10, 2))),
            "[False  True  True  True  True] bool");
}

TEST_P(ExamplesTest, Math) {
  EXPECT_EQ(shown(np::full({3, 2}, {1, 2}) + np::full({3, 2}, {3, 4})),
            "[[4 6]\n [4 6]\n [4 6]] int32");
  EXPECT_EQ(shown(np::matmul(np::arange(6, np::float32).reshape({2, 3}),
                             np::arange(12, np::float32).reshape({3, 4}))),
            "[[20. 23. 26. 29.]\n [56. 68. 80. 92.]] float32");
  EXPECT_EQ(shown(np::mean(np::arange(6).astype(np::float32))), "2.5 float32");

  const np::Array powers = np::exp(np::arange(5).astype(np::float32));
  ASSERT_EQ(powers.dtype(), np::float32);
  for (int i = 0; const float expected : {1.0f, 2.7182817f, 7.389056f, 20.085537f, 54.59815f}) {
    EXPECT_FLOAT_EQ(powers.item<float>(i++), expected);  // Within 4 ULP.
  }
}

}  // namespace
