// The samples of docs/files.md. Each is included after what it takes for granted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "tests/docs/in_folder.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::testing::IsCloseTo;
using FilesPage = np::testing::InFolder;

TEST_F(FilesPage, SavesAndLoads) {
  const np::Array a = np::arange(3.0);
  const np::Array w = np::ones({2, 3});
  np::save("big.npy", w);
#include "tests/docs/files_1.inc"
  EXPECT_THAT(b, IsCloseTo(a));
  EXPECT_THAT(c, IsCloseTo(w));
  EXPECT_THAT(weights, IsCloseTo(w));
  EXPECT_EQ(hash, np::digest(file));
}

TEST_F(FilesPage, OpensRecords) {
  const np::Array dates = np::array({13472, 13473}, np::int64).view("datetime64[D]");
  np::save_records("prices.npy", {{"close", np::array({495.05, 509.65})}, {"date", dates}});
  np::savez("goog.npz", {{"price_data", np::load("prices.npy")}});
#include "tests/docs/files_2.inc"
  EXPECT_THAT(days, testing::ElementsAre("2006-11-21"));
}

TEST_F(FilesPage, KeepsNamedArraysAsRecords) {
  const np::Array images = np::ones({2, 3, 3});
  const np::Array labels = np::array({7, 4});
#include "tests/docs/files_3.inc"
  EXPECT_THAT(data.at("label"), IsCloseTo(labels));
}

}  // namespace
