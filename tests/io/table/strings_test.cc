// Columns of text. numpy_test.py compares their cells with NumPy's, and these are about guesses.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/io/text.h"
#include "weft/ops/generation/convert.h"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::vector<std::string> cells(std::string_view text,
                               const LoadtxtOptions& options = {.dtype = "U", .usecols = 0}) {
  return to_strings(loadtxt(std::as_bytes(std::span(text)), options));
}

auto is_refused_with(const char* advice) { return ThrowsMessage<IoError>(HasSubstr(advice)); }

TEST(TextColumnTest, HasTheRowsOfTheNumbersBesideIt) {
  for (const std::string_view text : {
           "New York,1.5\nOslo,2\n",
           "city,t\nNew York,1.5\nOslo,2\n",
           "Weather\n\ncity;t\n;C\nNew York;1,5\nOslo;2\n;\n",
           "\xef\xbb\xbf\"city\",\"t\"\r\n\"New York\",1.5\r\n Oslo ,2\r\n",
           "city\tt\nNew York\t1.5\n# none\nOslo\t2",
           "sep=|\ncity|t\nNew York|1.5\nOslo|2\n",
           "city t\n\"New York\"  1.5\nOslo 2 # cold\n",
           "city,t,note\nNew York,,\nOslo,2,\n",
           "city,t\nNew York,NA\nOslo,2\n",
       }) {
    EXPECT_THAT(cells(text), ElementsAre("New York", "Oslo")) << text;
    EXPECT_EQ(loadtxt(std::as_bytes(std::span(text.substr(0, text.find("\n;\n")))),
                      {.usecols = 1, .filling_values = 0})
                  .size(),
              2)
        << text;
  }
}

TEST(TextColumnTest, MaxRowsCountsFromBelowTheHeader) {
  std::string text = "city,t\n";
  for (int i = 0; i < 50'000; ++i) text += "Oslo,2\n";
  EXPECT_EQ(cells(text, {.dtype = "U", .usecols = 0, .max_rows = 9361}).size(), 9361);
}

TEST(TextColumnTest, ATableWithoutNumbersNeedsSkiprows) {
  for (const char* text :
       {"name,city\nAda Lovelace,London\nBo,NA\n", "name;city\nAda Lovelace;London\nBo;NA"}) {
    EXPECT_THAT([&] { cells(text); }, is_refused_with("set skiprows"));
    EXPECT_THAT(cells(text, {.dtype = "U", .skiprows = 1}),
                ElementsAre("Ada Lovelace", "London", "Bo", "NA"));
  }
  EXPECT_THAT(cells("", {.dtype = "U"}), IsEmpty());
}

TEST(TextColumnTest, AHashIsNotTakenForACommentInSilence) {
  for (const char* text : {"1,C#\n2,D\n", "1,Flat #4\n2,D\n", "1,#ff0000\n2,D\n", "1 C#\n2 D\n"}) {
    EXPECT_THAT([&] { cells(text, {.dtype = "U", .usecols = 1}); }, is_refused_with("set comments"))
        << text;
  }
  EXPECT_THAT(cells("1,C#\n", {.dtype = "U", .comments = none, .usecols = 1}), ElementsAre("C#"));
  EXPECT_THAT(cells("1,C#\n", {.dtype = "U", .comments = "#", .usecols = 1}), ElementsAre("C"));
  EXPECT_THAT(cells("1,\"C#\"\n", {.dtype = "U", .usecols = 1}), ElementsAre("C#"));
}

TEST(TextColumnTest, ARowOfAnotherLengthIsRefused) {
  EXPECT_THAT([] { cells("Bo,1\nAl,3\nDoe, Jane,2\n"); }, is_refused_with("a cell may have moved"));
}

TEST(TextColumnTest, ASpaceThatMayBeTextIsNotTakenForADelimiter) {
  for (const char* text :
       {"name,film\nAnn,Apollo 13\nBob,Rocky 2\n", "city\nNew York\nSan Jose\n"}) {
    EXPECT_THAT([&] { cells(text, {.dtype = "U", .skiprows = 1}); },
                is_refused_with("set delimiter"))
        << text;
  }
  EXPECT_THAT(cells("a b\nc d\n", {.dtype = "U", .skiprows = 1}), ElementsAre("c", "d"));
}

TEST(TextColumnTest, OtherEncodingsAreReadOnlyAsBytes) {
  const char* const text = "Bo,1\nZo\xeb,2\n";
  EXPECT_THAT([&] { cells(text); }, is_refused_with("line 2, column 1"));
  EXPECT_THAT(cells(text, {.dtype = "S", .usecols = 0}), ElementsAre("Bo", "Zo\xeb"));
}

TEST(TextColumnTest, MissingCellsStayUnlessTheyAreFilled) {
  const char* const text = "1,\n2,NA\n3,x\n";
  EXPECT_THAT(cells(text, {.dtype = "U", .usecols = 1}), ElementsAre("", "NA", "x"));
  EXPECT_THAT(cells(text, {.dtype = "U", .usecols = 1, .filling_values = from_strings({"none"})}),
              ElementsAre("none", "none", "x"));
}

}  // namespace
}  // namespace weft
