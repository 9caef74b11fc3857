// The samples of docs/tables.md. Each is included after what it takes for granted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "tests/docs/in_folder.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using TablesPage = np::testing::InFolder;

TEST_F(TablesPage, ReadsAndWrites) {
  std::ofstream("readings.csv") << "x,y\n1,2.5\n3,4\n";
  std::ofstream("digits.csv.gz") << "1,2,3,4\n5,6,7,8\n";  // Gzip is told by the contents.
#include "tests/docs/tables_1.inc"
  EXPECT_EQ(np::plain(b), "[[1 2 4]\n [5 6 8]]");
  std::ostringstream written;
  written << std::ifstream("out.csv").rdbuf();
  EXPECT_EQ(written.str(), "x,y\n1.000,2.500\n3.000,4.000\n");
}

TEST_F(TablesPage, GroupsByAColumnOfText) {
  std::ofstream("weather.csv") << "city,rain\nOslo,3\nNew York,1\nOslo,5\n";
#include "tests/docs/tables_2.inc"
  EXPECT_THAT(np::to_strings(cities), ::testing::ElementsAre("New York", "Oslo"));
  EXPECT_EQ(np::plain(means), "[1. 4.]");
  EXPECT_EQ(np::plain(in_oslo), "[3. 5.]");
}

}  // namespace
