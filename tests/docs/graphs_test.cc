// The samples of docs/graphs.md. Each is included after what it takes for granted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>

#include "tests/docs/in_folder.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::testing::IsCloseTo;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::internal::CaptureStdout;
using ::testing::internal::GetCapturedStdout;
using GraphsPage = np::testing::InFolder;

// Read before any test leaves the folder of the runfiles.
const std::string kPage = (std::ostringstream() << std::ifstream("docs/graphs.md").rdbuf()).str();

void expect_page_shows(const std::string& output) {
  EXPECT_NE(kPage.find("```text\n" + output + "```"), std::string::npos) << output;
}

TEST_F(GraphsPage, RecordsAndDraws) {
#include "tests/docs/graphs_1.inc"
  EXPECT_NEAR(y.item<double>(), (2 * std::cos(3) - 3 * std::cos(-1) + 4 * std::cos(8)) / 3, 1e-6);
  EXPECT_EQ(np::node(y).name(), "loss");
  EXPECT_TRUE(std::filesystem::exists("graph.svg"));
}

// At w = 0, tanh has the slope 1.
TEST_F(GraphsPage, Transforms) {
  np::Array w = np::zeros(2);
  const np::Array x = np::array({1.0, 2.0});
  const np::Array batch = np::array({{1.0, 2.0}, {3.0, 4.0}});
#include "tests/docs/graphs_2.inc"
  for (const np::Array& slope : {dw, dw2, dw3}) EXPECT_THAT(slope, IsCloseTo(x));
  EXPECT_THAT(dx, IsCloseTo(w));
  EXPECT_EQ(value.item<float>(), 0);
#include "tests/docs/graphs_5.inc"
  EXPECT_THAT(per_example, IsCloseTo(batch));
#include "tests/docs/graphs_6.inc"
  EXPECT_THAT(w, IsCloseTo(x * (-0.1 - 0.05 / std::pow(std::cosh(0.5), 2))));
}

TEST_F(GraphsPage, OwnDerivative) {
#include "tests/docs/graphs_3.inc"
  const auto steep = [&](const np::Array& x) { return clip_gradient(x) * 5; };
  EXPECT_EQ(np::grad(steep)(np::array(2.0)).item<float>(), 1);
}

TEST_F(GraphsPage, Trees) {
  const np::Array x = np::array({1.0, 3.0});
#include "tests/docs/graphs_4.inc"
  EXPECT_NEAR(line.slope.item<double>(), 1 - 0.1 * 10, 1e-6);
  EXPECT_NEAR(line.offset.item<double>(), -0.1 * 4, 1e-6);
}

TEST_F(GraphsPage, Explains) {
  CaptureStdout();
#include "tests/docs/graphs_7.inc"
  expect_page_shows(GetCapturedStdout());
}

TEST_F(GraphsPage, Profiles) {
  const np::Array x = np::array({3.0, 1.0, 2.0});
  CaptureStdout();
#include "tests/docs/graphs_8.inc"
  EXPECT_THAT(GetCapturedStdout(), AllOf(HasSubstr("  exp\n"), HasSubstr("  sort\n")));
  EXPECT_TRUE(std::filesystem::exists("trace.json"));
}

TEST_F(GraphsPage, PrintsInsideJit) {
  CaptureStdout();
#include "tests/docs/graphs_9.inc"
  expect_page_shows(GetCapturedStdout());
}

}  // namespace
