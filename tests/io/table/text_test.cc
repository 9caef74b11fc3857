#include "weft/io/text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <format>
#include <locale>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/host.h"
#include "weft/io/table/columns.h"
#include "weft/io/table/read.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using ::testing::ElementsAre;
using testing::HasBitsOf;
using ::testing::HasSubstr;
using testing::IsArray;
using ::testing::Not;

constexpr DType kDTypes[] = {bool_,  int8,   int16,   int32,    int64,   uint8,  uint16,
                             uint32, uint64, float16, bfloat16, float32, float64};

std::span<const std::byte> bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

Array read(std::string_view text, const LoadtxtOptions& options = {}) {
  return loadtxt(bytes(text), options);
}

std::string written(const ArrayLike& x, const SavetxtOptions& options = {}) {
  std::ostringstream stream;
  savetxt(stream, x, options);
  return stream.str();
}

template <class Exception = IoError>
std::string refusal(std::string_view text, const LoadtxtOptions& options = {}) {
  try {
    read(text, options);
  } catch (const Exception& error) {
    return error.what();
  }
  return "no error";
}

Array doubles(const ArrayLike& values) { return values.array(float64); }

TEST(LoadtxtTest, EveryFormOfATableGivesTheCleanResultInEveryDType) {
  for (const char* text : {
           "1 0\n3 40\n",
           "1,0\n3,40",
           "1;0\n3;40\n",
           "1\t0\n3\t40\n",
           "\ufeff1,0\r\n3,40\r\n",
           "1,0\r3,40\r",
           "\n1,0\n\n  \n3,40\n \t\n",
           ",\n,,\n1,0\n3,40\n,\n\"\",\"\"\n# end\n,",
           ";\r\n1;0\r\n3;40\r\n;\r\n",
           " 1 , 0 \n\u00a03,\t40\u00a0\n",
           "\"1\",\"0\"\n \" 3 \" , \"40\"\n",
           "1,0,\n3,40,\n",
           "a;b;\n1;0;\n3;40;\n;;\n",
           "1\t0\t\n3\t40\t\n",
           "sep=|\na|b\n1|0\n3|40\n",
           "\ufeffsep=;\r\n1;0\r\n3;40\r\n",
           "Results of 2024,\n\nsensor 1,sensor 2\n\260C,(m)\n1,0\n3,40\n",
           "Results, 2024\na;b\n1;0\n3;40\n",
           "sensor 1\tsensor 2\n-\t%\n1\t0\n3\t40\n",
           "\"width;1\",\"height,\n2 \"\"m\"\"\"\n1,0\n3,40\n",
           "\"stray,info\n1,0\n3,40\n",
           "x y\n1 0 # one\n#N/A? no\n3 40\n",
           "1,0;0,00\n3;4,0e1\n",
           "1,0\t0\n3\t40,000\n",
           "1\t\t0\n3\t40\n",
           "1\t\t0\n3\t\t40\n",
       }) {
    for (const DType dtype : kDTypes) {
      EXPECT_THAT(read(text, {.dtype = dtype}), IsArray(doubles({{1, 0}, {3, 40}}).astype(dtype)))
          << text;
    }
  }
}

TEST(LoadtxtTest, ErrorsNameThePlaceTheCellAndTheRemedy) {
  const std::vector<std::vector<std::string_view>> cases = {
      {"1,234;5\n6;7,000\n", "line 1, column 1: '1,234'", "decimal", "thousands"},
      {"1.5;2\n3;4,5\n", "line 2, column 2: '4,5'", "decimal"},
      {"\"1,5\",2\n", "line 1, column 1: '1,5'", "decimal"},
      {"id,2019,2020\n1,2,3\n", "line 1, column 1: 'id'", "header or damaged", "skiprows"},
      {"a,b\r\n\r\n1,2\r\n3,\r\n", "line 4, column 2: ''", "filling_values"},
      {"1,2\n,\n3,4\n", "line 2, column 1", "filling_values"},
      {"a,b\nNA,n/a\n1,2\n", "line 2, column 1: 'NA'", "filling_values"},
      {"1,2\n#N/A,4\n", "line 2, column 1: '#N/A'", "filling_values"},
      {"1 #DIV/0!\n3 #REF!\n", "line 1, column 2: '#DIV/0!'", "filling_values"},
      {"1\t\t3\n4\t5\t\n", "line 1, column 2", "filling_values"},
      {"a,b\nbob,1\namy,2\n", "line 2, column 1: 'bob'", "usecols"},
      {"1,,2\n3,,4\n", "line 1, column 2", "usecols"},
      {"a,b\n1,\n3,\n", "line 2, column 2", "usecols"},
      {"# c\n1,2\n3,4\n5,6,7\n", "from 2 in line 2 to 3 in line 4", "usecols"},
      {"\"1,234.5\",1\n", "'1,234.5' has thousands marks", "UTF-8 CSV"},
      {"2,0;1.234,5\n", "'1.234,5' has thousands marks", "decimal"},
      {"1 234;1\n", "thousands marks"},
      {"1'234\n", "thousands marks"},
      {"1\u00a0234\n", "thousands marks"},
      {"5%\n", "percent", "UTF-8 CSV"},
      {"(5.5)\n1\n", "parentheses", "UTF-8 CSV"},
      {"5.5-\n", "trailing minus", "UTF-8 CSV"},
      {"\u22125\n1\n", "Unicode minus", "UTF-8 CSV"},
      {"\uff15\n1\n", "Unicode digits", "UTF-8 CSV"},
      {"$5\n1\n", "currency", "UTF-8 CSV"},
      {"\xff\xfe"
       "1",
       "UTF-16", "UTF-8 CSV"},
      {"\xfe\xff", "UTF-16", "UTF-8 CSV"},
      {"PK\3\4", "workbook", "UTF-8 CSV"},
      {"\xd0\xcf\x11\xe0", "workbook"},
      {"only\nwords\n", "no numbers"},
      {"1\n\x1b[2J\xff\n", "'\\x1b[2J\\xff'"},
  };
  for (const auto& parts : cases) {
    for (const DType dtype : kDTypes) {
      // Integers stop earlier, at the fraction.
      if (parts[0].starts_with("1.5") && dtype.kind() != 'f') continue;
      const std::string error = refusal(parts[0], {.dtype = dtype});
      EXPECT_THAT(error, ::testing::StartsWith("loadtxt: the bytes: "));
      for (const auto part : std::span(parts).subspan(1)) EXPECT_THAT(error, HasSubstr(part));
    }
  }
}

TEST(LoadtxtTest, AnErrorNamesAGuessedDelimiterThatOutrankedCommas) {
  const char* const text = "a&amp;,2\nb,3\n";
  EXPECT_THAT(refusal(text, {.skiprows = 0, .usecols = 1}), HasSubstr("split at ';'; delimiter"));
  EXPECT_THAT(refusal(text, {.delimiter = ";", .skiprows = 0}), Not(HasSubstr("delimiter")));
  EXPECT_THAT(refusal("1;2\n3;x\n"), Not(HasSubstr("delimiter")));
}

TEST(LoadtxtTest, TheDefaultDTypeIsFloat64UnderEitherPrecision) {
  for (const Precision precision : {Precision::single, Precision::numpy}) {
    const ScopedContext scope({.precision = precision});
    EXPECT_EQ(read("1 2\n").dtype(), float64);
  }
}

TEST(LoadtxtTest, OutsideQuotesTabsOutrankSemicolonsAndThoseCommas) {
  for (const char* text : {"a b,1;2\t7\n", "a,1;7\n", "\"a;1\t2\",7\n"}) {
    EXPECT_EQ(read(text, {.usecols = 1}).item<double>(), 7) << text;
  }
}

TEST(LoadtxtTest, WhatCannotBeToldFromDataIsData) {
  EXPECT_THAT(read("2019,2020\n1,2\n"), IsArray(doubles({{2019, 2020}, {1, 2}})));
  EXPECT_THAT(read("1,5\n2,5\n"), IsArray(doubles({{1, 5}, {2, 5}})));
  EXPECT_THAT(read("nan,inf\n1,2\n"), IsArray(doubles({{NAN, INFINITY}, {1, 2}})));
}

TEST(LoadtxtTest, AGivenOptionTurnsOffItsGuess) {
  EXPECT_THAT(read("1,5\n2,5\n", {.decimal = ","}), IsArray(doubles({1.5, 2.5})));
  EXPECT_THAT(read("\"1,5\",2\n", {.decimal = ","}), IsArray(doubles({1.5, 2})));
  EXPECT_THAT(read("1,250;2\n", {.decimal = ","}), IsArray(doubles({1.25, 2})));
  EXPECT_THAT(refusal("1,5;2\n", {.decimal = "."}), HasSubstr("'1,5'"));
  EXPECT_THAT(refusal("a,b\n1,2\n", {.skiprows = 0}), HasSubstr("'a'"));
  EXPECT_THAT(refusal("1;2\n", {.delimiter = ","}), HasSubstr("'1;2'"));
  EXPECT_THAT(refusal("\"1\",2\n", {.quotechar = ""}), HasSubstr("'\"1\"'"));
  EXPECT_THAT(refusal("1\n#2\n", {.comments = none}), HasSubstr("'#2'"));
  EXPECT_THAT(read("1,2\n#N/A,4\n", {.comments = "#"}), IsArray(doubles({1, 2})));
  EXPECT_THAT(read("1//a\n2%b\n", {.comments = {"//", "%"}}), IsArray(doubles({1, 2})));
  EXPECT_THAT(read("1\t\t3\n4\t5\t\n", {.delimiter = ""}), IsArray(doubles({{1, 3}, {4, 5}})));
  EXPECT_THAT(read("1e2\n", {.delimiter = "e"}), IsArray(doubles({1, 2})));
}

TEST(LoadtxtTest, FillingValuesStandForMissingCellsOnly) {
  EXPECT_THAT(read("1,\n,\n#N/A,NA\n,\n", {.filling_values = {8, 9}}),
              IsArray(doubles({{1, 9}, {8, 9}, {8, 9}})));
  for (const DType dtype : kDTypes) {
    EXPECT_THAT(read("1\t\t3\n4\t5\t\n", {.dtype = dtype, .filling_values = 7}),
                IsArray(doubles({{1, 7, 3}, {4, 5, 7}}).astype(dtype)));
  }
  EXPECT_THAT(refusal("1\nx\n", {.filling_values = 0}), HasSubstr("'x'"));
  EXPECT_THAT(refusal("1,2,3\n", {.filling_values = {0, 1}}), HasSubstr("2 values"));
  EXPECT_THAT(refusal<ValueError>("1\n", {.dtype = int8, .filling_values = NAN}),
              HasSubstr("int8"));
}

TEST(LoadtxtTest, UsecolsLeavesOtherCellsUnread) {
  const auto expected = IsArray(doubles({1.5, 2}));
  EXPECT_THAT(read("bob,1.5\namy, 2\n", {.usecols = 1}), expected);
  EXPECT_THAT(read("1.2.24;1,5\n2.2.24;2;x\n", {.usecols = 1}), expected);
  EXPECT_THAT(read("\"a\n7,7\",1.5,\n\"b,c\",2,\n", {.usecols = -1}), expected);
  EXPECT_THAT(read("0,1.5,\n0,2,\n", {.usecols = -2}), expected);
  EXPECT_THAT(refusal("1,2\n3\n", {.usecols = 1}), HasSubstr("line 2 ends at column 1"));
}

TEST(LoadtxtTest, IntegersAreNeitherRoundedNorClamped) {
  for (const char* text : {"9007199254740993\n-9223372036854775808\n",
                           "9007199254740993.0\n-9.223372036854775808e18\n"}) {
    EXPECT_THAT(read(text, {.dtype = int64}).to_vector<int64_t>(),
                ElementsAre(9007199254740993, INT64_MIN));
  }
  const std::pair<const char*, DType> beyond[] = {{"9223372036854775809", int64},
                                                  {"18446744073709551616", uint64},
                                                  {"1e999", uint64},
                                                  {"128", int8},
                                                  {"-129", int8},
                                                  {"-1", uint32}};
  for (const auto& [text, dtype] : beyond) {
    EXPECT_THAT(refusal(text, {.dtype = dtype}), HasSubstr("out of bounds")) << text;
  }
  for (const char* text : {"1.5", "1.00000000000000000001", "1e-999", "nan", "inf"}) {
    EXPECT_THAT(refusal(text, {.dtype = int32}), HasSubstr("not an integer")) << text;
  }
}

TEST(LoadtxtTest, ImpossibleOptionsAreValueErrors) {
  const LoadtxtOptions cases[] = {{.comments = ""},    {.comments = ",", .delimiter = ","},
                                  {.delimiter = ", "}, {.delimiter = "\n"},
                                  {.skiprows = -1},    {.ndmin = 3},
                                  {.max_rows = -1},    {.quotechar = "''"},
                                  {.decimal = ""},     {.max_bytes = -1}};
  for (const LoadtxtOptions& options : cases) EXPECT_THROW(read("1\n", options), ValueError);
}

TEST(LoadtxtTest, MaxBytesBoundsBytesAndStreams) {
  std::istringstream fits("1\n2\n3\n4\n");
  std::istringstream too_long(fits.str());
  EXPECT_THAT(loadtxt(fits, {.max_bytes = 8}), IsArray(doubles({1, 2, 3, 4})));
  EXPECT_THROW(loadtxt(too_long, {.max_bytes = 7}), IoError);
  EXPECT_THAT(refusal(fits.str(), {.max_bytes = 7}), HasSubstr("8 bytes, and max_bytes is 7"));
}

TEST(LoadtxtTest, MaxRowsLeavesMostOfALongInputUnread) {
  std::string text =
      "\xef\xbb\xbf"
      "a;b\r\n";
  for (int line = 0; line < 400'000; ++line) text += std::to_string(line) + ";1,5\r\n";
  for (const int rows : {1, 30'000}) {
    std::istringstream stream(text);
    const Array table = loadtxt(stream, {.ndmin = 2, .max_rows = rows, .max_bytes = 1'000'000});
    EXPECT_THAT(table(slice(), 0), IsArray(arange(rows, float64)));
    EXPECT_THAT(table(slice(), 1), IsArray(full(rows, 1.5, float64)));
    EXPECT_LT(stream.tellg(), 70'000 + 24 * rows);
  }
  EXPECT_EQ(read(text, {.max_rows = 500'000}).shape(), Shape({400'000, 2}));
  EXPECT_THAT(refusal(text, {.max_rows = 30'000, .max_bytes = 1000}), HasSubstr("max_bytes"));
}

TEST(LoadtxtTest, MaxRowsReadsOnThroughLongHeadersGapsAndQuotes) {
  const auto many = [](const std::string& line) {
    std::string text;
    while (text.size() < 200'000) text += line;
    return text;
  };
  const LoadtxtOptions options = {.usecols = 0, .max_rows = 2};
  for (const std::string& text :
       {many("a,b\n") + "1,0\n2,0\n3,0\n", "1,0\n" + many("# note\n") + "2,0\n3,0\n",
        "1,\"" + many("7,7\n") + "\"\n2,0\n3,0\n", "1," + many("0") + "\n2,0\n3,0\n"}) {
    EXPECT_THAT(read(text, options), IsArray(doubles({1, 2}))) << text.substr(0, 20);
  }
  // Only what follows shows that these rows are inside the data.
  EXPECT_THAT(refusal("1,0\n" + many(",\n") + "2,0\n", options), HasSubstr("missing value"));
}

TEST(LoadtxtTest, UnusedCellsOfAnyLengthEndAtEachKindOfMark) {
  for (const std::string delimiter : {",", ";", "|", "\t", "", "\u00a6"}) {
    const std::string gap = delimiter.empty() ? " " : delimiter;
    std::string text;
    for (size_t length = 1; length <= 20; ++length) {
      const std::string word = std::string("x!y~-+\x7f\x01z.0:ABCDEFGH").substr(0, length);
      text += std::format("{1}{0}{2}{0}{1}rem{0}0\n", gap, word, length);
    }
    EXPECT_THAT(read(text, {.comments = "rem", .delimiter = delimiter, .usecols = -2}),
                IsArray(arange(1, 21, float64)))
        << delimiter;
  }
}

TEST(LoadtxtTest, FirstErrorOfALongTableIsReported) {
  std::string text;
  for (int line = 1; line <= 400'000; ++line) text += line % 150'000 == 0 ? "1,x\r\n" : "1,2\r\n";
  const ScopedContext scope({.threads = 4});
  EXPECT_THAT(refusal(text), HasSubstr("line 150000, column 2"));
}

TEST(LoadtxtTest, BlankLinesUnderAWideRowReserveLittle) {
  std::string row;
  for (int column = 0; column < 100'000; ++column) row += "0 ";
  reset_stats();
  EXPECT_EQ(read(row + std::string(1'000'000, '\n') + row).shape(), Shape({2, 100'000}));
  EXPECT_LT(stats().allocated_bytes, 20'000'000);
}

TEST(LoadtxtTest, ArbitraryTextIsReadOrRefused) {
  const char* const pieces[] = {"1",    "2,5", ".",  "e",      "-",    ",",    ";",
                                "\t",   " ",   "\n", "\n",     "\r",   "\"",   "#",
                                "#N/A", "NA",  "x",  "\u00a0", "\xe2", ",000", "sep="};
  const LoadtxtOptions variants[] = {{},
                                     {.dtype = int8, .filling_values = 0},
                                     {.usecols = {-1, 0}},
                                     {.skiprows = 1, .max_rows = 2},
                                     {.decimal = ","}};
  std::mt19937 random(1);
  int tables = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    const std::string error = refusal(text, variants[round % std::size(variants)]);
    tables += error == "no error";
    ASSERT_TRUE(error == "no error" || error.find("line ") != std::string::npos) << error;
  }
  EXPECT_GT(tables, 1000);
}

TEST(LoadtxtTest, RowsReadInOnePassAgreeWithRowsThatAreSplit) {
  const char* const pieces[] = {"",
                                "",
                                "x",
                                "a b",
                                "é",
                                "\u00a0",
                                " ",
                                "\t",
                                "\"",
                                "\"q\"",
                                "\"a,b\"",
                                "#",
                                "#N/A",
                                "7",
                                ",",
                                "\n",
                                "a_rather_long_word"};
  std::mt19937 random(3);
  const auto junk = [&] {
    return std::string(pieces[random() % std::size(pieces)]) + pieces[random() % std::size(pieces)];
  };
  int tables = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::string delimiter = std::array{",", "\t", " ", ""}[round % 4];
    const std::string gap = delimiter.empty() ? " " : delimiter;
    std::string text = std::format("a{0}1{0}b\n", gap);
    for (int row = 0; row < 2; ++row)
      text += std::format("{1}{0}{2}{0}{3}\n", gap, junk(), row, junk());
    // A column that is asked for twice makes the reader split every row.
    const LoadtxtOptions once = {.delimiter = delimiter, .usecols = -2, .ndmin = 2};
    const LoadtxtOptions twice = {.delimiter = delimiter, .usecols = {-2, -2}, .ndmin = 2};
    const std::string error = refusal(text, twice);
    ASSERT_EQ(refusal(text, once), error) << text;
    if (error != "no error") continue;
    ASSERT_THAT(read(text, once), IsArray(read(text, twice)(slice(), slice(1)))) << text;
    ++tables;
  }
  EXPECT_GT(tables, 400);
}

TEST(ReadTableTest, KeepsTwoAxesAndReportsItsGuesses) {
  const auto [values, guesses] = detail::io::read_table(bytes("t\na;b\n1,5;2\n"), {});
  EXPECT_THAT(values, IsArray(doubles({{1.5, 2}})));
  EXPECT_THAT(guesses,
              ElementsAre(HasSubstr("semicolons"), HasSubstr("line 2"), HasSubstr("decimal")));
  EXPECT_THAT(detail::io::read_table(bytes("1 2\n"), {}).guesses, ElementsAre());
  EXPECT_EQ(detail::io::read_table(bytes(""), {}).values.shape(), Shape({0, 1}));
}

TEST(SavetxtTest, DefaultTextReadsBackWithTheSameBits) {
  std::mt19937 random(2);
  for (const DType dtype : kDTypes) {
    auto [x, raw] = detail::allocate_host({2000, 5}, dtype);
    for (std::byte& byte : raw)
      byte = static_cast<std::byte>(random() % (dtype == bool_ ? 2 : 256));
    if (dtype.kind() == 'f') x.at(x != x) = -0.0;
    EXPECT_THAT(read(written(x), {.dtype = dtype}), HasBitsOf(x)) << dtype;
  }
}

TEST(SavetxtTest, LongAndWideTablesComeOutInOrderOnAnyNumberOfThreads) {
  constexpr int kCells = 150'000;
  for (const int columns : {1, 3, 50'000}) {
    std::string expected;
    for (int i = 0; i < kCells; ++i) {
      expected += std::to_string(i) + ((i + 1) % columns == 0 ? "\n" : " ");
    }
    for (const int threads : {1, 3}) {
      const ScopedContext scope({.threads = threads});
      EXPECT_TRUE(written(arange(kCells).reshape({-1, columns}), {.fmt = "%d"}) == expected);
    }
  }
  EXPECT_EQ(written(zeros({5000, 0})), std::string(5000, '\n'));
}

TEST(SavetxtTest, BadFormatIsRefusedBeforeAnyByte) {
  const TextList formats[] = {"%n",      "%p",          "%*d",      "%1$f",
                              "%",       "text",        "%f %f %f", "%9999999999999f",
                              "%.2000f", {"%f %f", ""}, none,       "%d"};
  std::ostringstream stream;
  for (const TextList& fmt : formats) {
    EXPECT_THROW(savetxt(stream, {{1.0, 2.0}, {3.0, NAN}}, {.fmt = fmt, .header = "a"}),
                 ValueError);
  }
  EXPECT_THROW(savetxt(stream, {1.5}, {.fmt = "%x"}), DTypeError);
  EXPECT_THROW(savetxt(stream, 1.5), ShapeError);
  EXPECT_THROW(savetxt(stream, zeros({1, 1, 1})), ShapeError);
  EXPECT_EQ(stream.str(), "");
}

TEST(SavetxtTest, PercentSignsOutsideConversionsAreText) {
  EXPECT_EQ(written({{1, 2}}, {.fmt = "%d%%", .delimiter = "%s"}), "1%%s2%\n");
}

TEST(TextTest, HostLocaleAndRoundingModeChangeNothing) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Array expected = doubles({1234.5, 0.3});
  const std::locale previous = std::locale::global({std::locale::classic(), new DecimalComma});
  std::fesetround(FE_UPWARD);
  std::stringstream stream;
  savetxt(stream, expected, {.fmt = "%.1f"});
  const Array wide = loadtxt(stream);
  const Array narrow = read("0.7", {.dtype = float32});
  std::fesetround(FE_TONEAREST);
  std::locale::global(previous);
  EXPECT_EQ(stream.str(), "1234.5\n0.3\n");
  EXPECT_THAT(wide, HasBitsOf(expected));
  EXPECT_EQ(narrow.item<float>(), 0.7f);
}

TEST(QuoteCsvCellTest, QuotesTextAndDefusesFormulas) {
  using detail::io::quote_csv_cell;
  EXPECT_EQ(quote_csv_cell(""), "\"\"");
  EXPECT_EQ(quote_csv_cell("a-b,\"c\"\n"), "\"a-b,\"\"c\"\"\n\"");
  for (const std::string formula : {"=1", "+1", "-1", "@a", "\t=1"}) {
    EXPECT_EQ(quote_csv_cell(formula), "\"'" + formula + "\"");
  }
}

}  // namespace
}  // namespace weft
