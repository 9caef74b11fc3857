// The samples of docs/display.md. Each is included after what it takes for granted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>
#include <sstream>
#include <string>

#include "tests/docs/in_folder.h"
#include "weft/io/formatters.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using DisplayPage = np::testing::InFolder;

TEST_F(DisplayPage, StreamsPrintSummaries) {
  const np::Array image = np::zeros({3, 4, 4});
#include "tests/docs/display_1.inc"
  std::ostringstream text;
  text << image;
  np::monkey_patch(false);
  EXPECT_EQ(text.str(), "Array[3, 4, 4] n=48 all_zeros CPU");
}

TEST_F(DisplayPage, Formats) {
  const np::Array x = np::zeros(12);
#include "tests/docs/display_2.inc"
  EXPECT_EQ(line, "Array[12] all_zeros CPU");
}

TEST_F(DisplayPage, Draws) {
  const np::Array batch = np::rand({4, 3, 8, 8});
  const np::Array x = np::randn({3, 8, 8});
#include "tests/docs/display_3.inc"
  for (const char* file : {"rgb.png", "chans.png", "plt.svg"}) {
    EXPECT_TRUE(std::filesystem::exists(file)) << file;
  }
}

TEST_F(DisplayPage, SetsOptions) {
#include "tests/docs/display_4.inc"
  EXPECT_EQ(np::get_display().precision, 3);
  EXPECT_TRUE(np::get_display().color);
}

}  // namespace
