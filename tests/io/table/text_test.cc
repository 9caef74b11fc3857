#include "weft/io/text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <format>
#include <iterator>
#include <locale>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/host.h"
#include "weft/io/table/columns.h"
#include "weft/io/table/read.h"
#include "weft/tests/support/long_form.h"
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
  const char* const text = "1;a,2\n2;b,3\n";
  EXPECT_THAT(refusal(text, {.usecols = 1}), HasSubstr("split at ';'; delimiter"));
  EXPECT_THAT(refusal(text, {.delimiter = ";"}), Not(HasSubstr("delimiter")));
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

struct Reading {
  std::string text;
  LoadtxtOptions options;
  ArrayLike expected;
};

void expect_readings(std::initializer_list<Reading> readings) {
  for (const auto& [text, options, expected] : readings) {
    SCOPED_TRACE(text.substr(0, 80));
    const std::string error = refusal(text, options);
    EXPECT_EQ(error, "no error");
    if (error == "no error") {
      EXPECT_THAT(read(text, options), IsArray(doubles(expected)));
    }
  }
}

struct Refusal {
  std::string_view text;
  LoadtxtOptions options;
  std::string_view reason;
};

void expect_refusals(std::initializer_list<Refusal> refusals) {
  for (const auto& [text, options, reason] : refusals) {
    EXPECT_THAT(refusal(text, options), HasSubstr(reason)) << text;
  }
}

TEST(LoadtxtTest, AFilesOwnSeparatorComesBeforeWhiteSpace) {
  expect_readings({
      {"Rome\t3\t4\nNew York\t1\t2\n", {.usecols = 2}, {4, 2}},
      {"Rome\t3\t4\tnote\nNew York\t1\t2\n", {.usecols = 2}, {4, 2}},
      {"Rome\t\t3\t4\nNew York\t\t1\t2\n", {.usecols = 2}, {3, 1}},
      {"Room 101 A,7\nRoom 102 B,8\n", {.usecols = 1}, {7, 8}},
      {"Room 101\t7\nRoom 102\t8\n", {.usecols = 1}, {7, 8}},
      {"Room 101\t7\t\nRoom 102\t8\n", {.usecols = 1}, {7, 8}},
      {"Room 101\t7\nRoom 102\t8\tnote\n", {.usecols = 1}, {7, 8}},
      {"Room 101\t\t7\nRoom 102\t\t8\n", {.usecols = 2}, {7, 8}},
      {"sensor 2\tx\nbob\t5\n", {.usecols = 1}, 5},
      {"day\tn\n2024 01 05\t7\n2024 01 06\t8\n", {.usecols = 1}, {7, 8}},
      {"2024 01 05;7\n2024 01 06;8\n", {.usecols = 1}, {7, 8}},
      {"Room 101\t7\nLobby\t8\n", {.usecols = 1}, {7, 8}},
      {"room\tseats\nRoom 101\t7\nRoom 102\t8\n", {.usecols = 1}, {7, 8}},
      {"New York\t1\t2\nSan Jose\t3\t4\n", {.usecols = 2}, {2, 4}},
      {"2024-01-05 10:30\t7\t8\n2024-01-05 10:40\t5\t6\n", {.usecols = 2}, {8, 6}},
      {"Room 101 A;7\nRoom 102 B;8;x\n", {.usecols = 1}, {7, 8}},
      {"Results\nRoom 101 A,7\nRoom 102 B,8\n", {.usecols = 1}, {7, 8}},
      {"Results\n1,5\n2,25\n", {.usecols = 1}, {5, 25}},
      {"\t80\nRoom 101\t77\tnote\n", {.usecols = 1}, {80, 77}},
      {"1,5;2\n3,5\n", {.usecols = 0}, {1.5, 3.5}},
      {"Room 101 A,\nRoom 102 B,\n", {.usecols = 1, .filling_values = 9}, {9, 9}},
      {"1,5;2\n3,5;4;x\n", {.usecols = 0}, {1.5, 3.5}},
      {"a;1,7\nb,8\n", {.usecols = 1}, {7, 8}},
      {"1\t\t2\n3\t\t4\n", {.usecols = 1, .filling_values = NAN}, {NAN, NAN}},
      {"1\t\t2\n3\t\t4\n", {.usecols = 2}, {2, 4}},
      {"a\tb\tc\td\n1\t\t2\t3\n", {.usecols = 2}, 2},
      {"a\tb\tc\td\n1\t\t2\t3\n", {.skiprows = 1, .usecols = 2}, 2},
      {"1\t2\t\n3,5\t4\t\n", {}, {{1, 2}, {3.5, 4}}},
  });
}

TEST(LoadtxtTest, ABadCellDoesNotChangeTheSeparator) {
  const std::pair<std::string, const char*> cases[] = {
      {"room,temp\nRoom 101 A,no data\nRoom 102 B,8\nRoom 103 B,9\n", "column 2: 'no data'"},
      {"Room 101 A,7 kg\nRoom 102 B,8 kg\n", "line 1, column 2: '7 kg'"},
      {"Room 101 A,7\nRoom 102 B,no data\n", "line 2, column 2: 'no data'"},
      {"room,temp\nRoom 101 A,no data\n", "no number; set delimiter"}};
  for (const char separator : {',', ';', '\t'}) {
    for (auto [text, reason] : cases) {
      std::ranges::replace(text, ',', separator);
      EXPECT_THAT(refusal(text, {.usecols = 1}), HasSubstr(reason)) << text;
    }
  }
}

TEST(LoadtxtTest, WhatNumPyReadsRightlyByWhiteSpaceReadsTheSame) {
  expect_readings({
      {"1\t\t2\n3\t\t4\n", {.usecols = 1}, {2, 4}},
      {"a\t\t1\t2\tsome note\nlong_name\t3\t4\n", {.usecols = 2}, {2, 4}},
      {"\t1\t2\n\t3\t4\n", {}, {{1, 2}, {3, 4}}},
      {"1\t2\t\n3\t4\n", {}, {{1, 2}, {3, 4}}},
      {"1\t2 3\n4\t5 6\n", {}, {{1, 2, 3}, {4, 5, 6}}},
      {"22.5 142\t7\n", {}, {22.5, 142, 7}},
      {"1 2\t\n3 4\t\n", {.usecols = 1}, {2, 4}},
      {"1 2\n3\t4\n", {}, {{1, 2}, {3, 4}}},
      {"4 5\t6\n1\t2\t3\n", {.usecols = 1}, {5, 2}},
      {"1\t\t2\t3\n4\t\t5\t6\n", {.usecols = 2}, {3, 6}},
      {"Rome 3 4\nOslo\t5\t6\n", {.usecols = 2}, {4, 6}},
      {"cat\t1 2\ndog\t3 4\n", {.usecols = 1}, {1, 3}},
      {"a 1\t2\t3\nb 4 5 6\n", {.usecols = 1}, {1, 4}},
      {"a 1\t2\nb 3\t4\n", {.usecols = {1, 2}}, {{1, 2}, {3, 4}}},
      {"x y\n28 85\n47\t48\n", {.usecols = 1}, {85, 48}},
      {"1\t2\t\ta\n3\t\t4\tb\tnote\n", {.usecols = 1}, {2, 4}},
      {"1\t2\t3\n\t\n4\t5\t6\n", {}, {{1, 2, 3}, {4, 5, 6}}},
      {"1 2 3\n4 5\n", {.usecols = 1}, {2, 5}},
      {"Rome 3 4\nNew York 1 2\n", {.usecols = -1}, {4, 2}},
      {"Doe,Jane 3 4\nRoe,Al 5 6\n", {.usecols = 1}, {3, 5}},
      {"a 1 x\nb 2 y\nc 3 see,4\n", {.usecols = 1}, {1, 2, 3}},
      {"a 1 x\nc 3 see;4\n", {.usecols = 1}, {1, 3}},
      {"2024 01 05\t7\n2024 01 06\t8\n", {}, {{2024, 1, 5, 7}, {2024, 1, 6, 8}}},
      {"2024 01 05\t7\n2024 01 06\t8\n", {.usecols = 1}, {1, 1}},
      {"1\t2\t3\t4\n5 6\t7\t\t8\n", {.usecols = 1}, {2, 6}},
      {"1 2\t3\tbob\t4 5\n6 7\t8\tal 9 0\n", {.usecols = 1}, {2, 7}},
      {"a 1\t2\t\nb 3\t4\nc\t5\t6\n", {.usecols = 1}, {1, 3, 5}},
      {"x\t\ty z\nbob 1 2\nal\t3\t4\n", {.usecols = 1}, {1, 3}},
      {"a\t\t1\t2\tsome note\nlong_name\t3\t4\t\t\tnote\n", {.usecols = 2}, {2, 4}},
      {"a 1 2\nb 3 4 a note\n", {.usecols = 2}, {2, 4}},
      {"########\n#### 1. Results\n1 2 #### note\n########\n3 4\n", {}, {{1, 2}, {3, 4}}},
      {"########\n1.#one\n2\n", {}, {1, 2}},
  });
}

TEST(LoadtxtTest, ARowFarDownCanSettleWhatTabsMean) {
  const auto last = [](const char* row, const char* final_row, int column) {
    std::string text;
    for (int i = 0; i < 5000; ++i) text += row;
    return read(text + final_row, {.usecols = column})(-1).item<double>();
  };
  EXPECT_EQ(last("Rome\t3\t4\n", "New York\t1\t2\n", 2), 2);
  EXPECT_EQ(last("long_name\t3\t4\n", "a\t\t1\t2\n", 2), 2);
  EXPECT_EQ(last("3\t4\n", "1 2\n", 1), 2);
  EXPECT_THROW(last("1\t\t2\n", "3\t4\t5\n", 1), IoError);
  EXPECT_THROW(last("Room 101 A,\n", "Room 102 B,8\n", 1), IoError);
  EXPECT_THROW(last("Room 101\t7\n", "Total 15\n", 1), IoError);
}

TEST(LoadtxtTest, ATableThatCouldBeSplitInTwoWaysIsRefused) {
  expect_refusals({
      {"price\n1,5\n2,25\n", {}, "decimal"},
      {"price\n1,5\n2\n3,25\n", {.usecols = 0}, "decimal"},
      {"count\n1,234,567\n", {}, "decimal"},
      {"name price\nbob 1,5\n", {.usecols = 1}, "decimal"},
      {"1,5 2,5\n3,5 4,5\n", {.usecols = 0}, "decimal"},
      {"tags,n\nx;1,7\ny;2,8\n", {.usecols = 1}, "delimiter"},
      {"1\t\t2\t3\n4\t5\t6\t7\t8\n", {.usecols = 2}, "delimiter"},
      {"Rome 3 4\nNew York 1 2\n", {.usecols = 2}, "delimiter"},
      {"Lobby 7 8\nRoom 101 5 6\n", {.usecols = 1}, "3 in line 1 to 4 in line 2; a number may"},
      {"Room 101 5\nLobby 7\n", {.usecols = 1}, "3 in line 1 to 2 in line 2; a number may"},
      {"1 2 3 Rome\n4 5 6 New York\n", {.usecols = -3}, "delimiter"},
      {"New York\t1\t2\nRome\t\t3\t4\nSan Jose\t5\t6\n", {.usecols = 2}, "delimiter"},
      {"Day 1\nRoom 101 A,7\nRoom 102 B,8\n", {.usecols = 1}, "delimiter"},
      {"Day 1\nbob\t7\nal\t8\n", {.usecols = 1}, "delimiter"},
      {"a 1\nb 2 3\nc 3 see,4\n", {.usecols = 1}, "delimiter"},
      {"1\t\t2\t3\t4\n5\t6\t7\t\t8\n", {.usecols = 2}, "by tabs or by white space; set delimiter"},
      {"Run 1 results\n\n\nRoom 101 A,7\nRoom 102 B,8\n", {.usecols = 1}, "delimiter"},
      {"x\t\ty z\nbob 1 2\nal\t3\t4\n", {.usecols = {1, 2}}, "delimiter"},
      {"a 1\nb 2\tnote\nc\t3\n", {.usecols = 1}, "delimiter"},
      {"a 1 x\nb shut y\nc 3 see,4\n", {.usecols = 1}, "'shut'"},
      {"1 234\t5\n2 345\t6\n", {.usecols = 1}, "delimiter"},
      {"bob 1 2\nal\t3\nann\t4\n", {.usecols = 1}, "delimiter"},
      {"name x y\nbob 1\t2\nal 3\t4\n", {.usecols = 1}, "delimiter"},
      {"1,5 2\n3,5 4\n", {.usecols = 0}, "decimal"},
      {"1 ; 2 ; x\n4 ; 5 ; y\n", {.usecols = 2}, "'x'"},
      {"Room 101\t\nRoom 102\t\n", {.usecols = 1}, "missing value"},
      {"1 , 2 , 3\n4 , 5 , NA\n", {.usecols = 2}, "missing value"},
      {"Room 101\t7\nRoom 102\tshut\n", {.usecols = 1}, "'shut'"},
      {"name price\nbob 2\nal 1,5\n", {.usecols = 1}, "decimal"},
      {"1\t\t12 Main St\n", {.usecols = {0, 1}}, "missing value"},
      {"1 234\t5\n2 345\t6\n", {}, "thousands"},
  });
  expect_readings({
      {"price\n1,5\n2,25\n", {.decimal = ","}, {1.5, 2.25}},
      {"Title\n1,5\n2,25\n", {.delimiter = ","}, {{1, 5}, {2, 25}}},
      {"Rome 3 4\nNew York 1 2\n", {.delimiter = "", .usecols = -1}, {4, 2}},
  });
}

TEST(LoadtxtTest, NoRowOfDataIsDropped) {
  const LoadtxtOptions filled = {.usecols = {1, 2}, .filling_values = 9};
  expect_readings({
      {"name,a,b\nbob,,\nal,,\nann,1,2\n", filled, {{9, 9}, {9, 9}, {1, 2}}},
      {"bob,,\nann,1,2\n", filled, {{9, 9}, {1, 2}}},
      {"bob\t\t\nann\t1\t2\n", filled, {{9, 9}, {1, 2}}},
      {"Title,,\n,,\nname,a,b\n,kg,m\nbob,,\nann,1,2\n", filled, {{9, 9}, {1, 2}}},
      {"name,a,b\nbob,?,?\nann,?,2\n", filled, {{9, 9}, {9, 2}}},
      {"name,a,b\nbob,,\n", filled, {9, 9}},
      {"a,b\n,\n1,2\n,\n", {.filling_values = 9}, {{9, 9}, {1, 2}, {9, 9}}},
      {"a\tb\n\t\n1\t2\n\t\n", {.filling_values = 9}, {{9, 9}, {1, 2}, {9, 9}}},
      {"a,b\n,\n1,2\n", {.delimiter = ",", .skiprows = 1, .filling_values = 9}, {{9, 9}, {1, 2}}},
      {"a\n\"\"\n1\n\"\"\n", {.filling_values = 9}, {9, 1, 9}},
      {"a,b\n,\n", {.filling_values = 9}, {9, 9}},
      {"a,b\nNaT,NaT\n1,2\n", {.filling_values = 9}, {{9, 9}, {1, 2}}},
      {"a,b\n-,-\n1,2\n", {}, {1, 2}},
      {"########\nx\n1\n2", {}, {1, 2}},
      {"####,1,2\n####,3,4\n", filled, {{1, 2}, {3, 4}}},
      {"Weather report\ntemp rain\nC mm\n1 2\n", {}, {1, 2}},
      {"#rate,100\n#x,y\n1,2\n#3,4\n", {}, {1, 2}},
  });
  expect_refusals({
      {"name,a,b\nbob,,\nann,1,2\n", {.usecols = {1, 2}}, "line 2, column 2"},
      {"name,a,b\nbob\nann,1,2\n", filled, "line 2"},
      {"name,a,b\nbob,absent,absent\nann,1,2\n", filled, "line 2, column 2"},
      {"name,a,b\nbob,-,-\n7,1,2\n", filled, "line 2"},
      {"a,b\nm,s\nx,y\n1,2\n", {}, "line 3, column 1"},
      {"id,2019,2020\n1,2,3\n", filled, "skiprows"},
      {"Title,,\n1,2,3\n", filled, "skiprows"},
      {"1,1.#INF\n2,-1.#IND\n", {}, "'1.#INF' is an old spelling"},
      {"1 -1.#QNAN\n", {}, "old spelling"},
      {"1,5;1,#INF\n", {}, "old spelling"},
      {"1,2\n####,4\n5,6\n", {.filling_values = 0}, "line 2, column 1: '####'"},
      {"1 2\n#### 4\n", {}, "line 2 is a row of data"},
      {"  #### 4\n     1 2\n", {}, "line 1 is a row of data"},
      {"#### 4\n#### 5\n", {}, "line 1 is a row of data"},
      {"1 2 a\n#### 4 b\n", {.usecols = 1}, "line 2 is a row of data"},
      {"1 #### 3\n", {}, "too wide"},
      {"1,####\n2,####\n", {}, "too wide"},
      {"1\n########\n3\n", {}, "line 2 is a row of data"},
      {"x\n####\n3\n", {}, "line 2 is a row of data"},
      {"C#,7\nGo,8\n", {.usecols = 1}, "comments"},
      {"C# 7\nGo 8\n", {.usecols = 1}, "comments"},
      {"red,7\n#ff0000,8\n", {.usecols = 1}, "line 2 is a row of data"},
      {"name\tv\nx\t9\n#ff0000\t7\n", {.usecols = 1}, "line 3 is a row of data"},
      {"Room 101 A,not set\nRoom 102 B,8\n", {.usecols = 1}, "line 1, column 2: 'not set'"},
      {"a,b\nNaT,NaT\n1,2\n", {}, "line 2, column 1: 'NaT' is a missing value"},
      {"1;2\n#WERT!;4\n", {}, "comments"},
  });
}

TEST(LoadtxtTest, WholeNumbersAreNotRoundedUnlessADTypeAsksForIt) {
  EXPECT_THAT(read("20240101,1700000001,9007199254740994,1e30\n").to_vector<double>(),
              ElementsAre(20240101, 1700000001, 9007199254740994, 1e30));
  for (const char* id : {"9007199254740993", "-1700000000123456789", "18446744073709551615"}) {
    const std::string text = std::format("1,2\n{},3\n", id);
    EXPECT_THAT(refusal(text), HasSubstr("set dtype to int64"));
    EXPECT_EQ(read(text, {.dtype = float64})(1, 0).item<double>(), std::stod(id));
  }
}

// A table of numbers, text and gaps, as some program might write it.
class RandomTable {
 public:
  explicit RandomTable(unsigned seed) : random_(seed) {
    const int width = 1 + below(4);
    for (int column = 0; column < width; ++column) {
      is_text_.push_back(one_in(3) && (column + 1 < width || !usecols.empty()));
      if (!is_text_.back()) usecols.push_back(column);
    }
    // Blank lines are not rows, and a run of spaces is one separator.
    may_be_blank_ = width > 1 && separator_ != " ";
    has_decimal_comma_ = width > 1 && (separator_ == ";" || separator_ == "\t") && one_in(3);
    has_gaps = one_in(2);
    write_head();
    for (int row = 1 + below(5); row > 0; --row) write_row();
  }

  std::string text;
  std::vector<int64_t> usecols;
  std::vector<double> values;  // With NaN for a gap.
  bool has_gaps = false;
  bool has_empty_row = false;  // Only `filling_values` tells one at the edge from padding.

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int count) { return below(count) == 0; }
  std::string pick(std::initializer_list<const char*> words) {
    return std::data(words)[below(static_cast<int>(words.size()))];
  }

  void write_line(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) {
      text += cell.find(separator_) == std::string::npos ? cell : '"' + cell + '"';
      text += &cell == &cells.back() ? newline_ : separator_;
    }
  }

  void write_head() {
    const bool has_header = !one_in(3);
    for (int titles = below(3); titles > 0; --titles) {
      std::vector<std::string> title(has_header && may_be_blank_ && one_in(2) ? is_text_.size()
                                                                              : 1);
      title[0] = pick({"Results", "Survey of the rooms", "Made by A. Smith"});
      write_line(title);
    }
    if (!has_header) return;
    std::vector<std::string> names;
    std::vector<std::string> units;
    for (const bool is_text : is_text_) {
      names.push_back(pick({"x", "top speed", "sensor 2", "Größe"}));
      units.push_back(is_text ? (may_be_blank_ ? "" : "-") : pick({"kg", "m/s", "%", "(s)"}));
    }
    write_line(names);
    if (one_in(3)) write_line(units);
  }

  void write_row() {
    std::vector<std::string> cells;
    for (const bool is_text : is_text_) {
      if (is_text) {
        cells.push_back(pick({"bob", "New York", "Room 101", "Room 102 B", "12 Main St",
                              "Doe, Jane", "a; b", "2024-01-05", "2024-01-05 10:30", "São Paulo"}));
      } else if (has_gaps && one_in(3)) {
        cells.push_back(may_be_blank_ && !one_in(3) ? "" : pick({"NA", "?", "#N/A"}));
        values.push_back(NAN);
      } else {
        values.push_back(one_in(8) ? 20240101 + below(28) : (below(2000) - 500) / 4.0);
        cells.push_back(std::format("{}", values.back()));
        if (has_decimal_comma_) std::ranges::replace(cells.back(), '.', ',');
      }
    }
    has_empty_row |= std::ranges::all_of(cells, &std::string::empty);
    write_line(cells);
  }

  std::mt19937 random_;
  std::string separator_ = pick({"\t", ";", ",", " "});
  std::string newline_ = pick({"\n", "\r\n"});
  std::vector<bool> is_text_;
  bool may_be_blank_ = false;
  bool has_decimal_comma_ = false;
};

TEST(LoadtxtTest, AKnownTableComesBackWholeOrIsRefused) {
  const int rounds = testing::runs_long_form() ? 300'000 : 10'000;
  int readable = 0;
  int refused = 0;
  int wrong = 0;
  for (int seed = 0; seed < rounds && wrong < 20; ++seed) {
    const RandomTable table(seed);
    LoadtxtOptions options = {.usecols = table.usecols, .ndmin = 2};
    if (table.has_empty_row || (table.has_gaps && seed % 4 > 0)) options.filling_values = NAN;
    const bool should_read = !table.has_gaps || options.filling_values.has_value();
    readable += should_read ? 1 : 0;
    if (refusal(table.text, options) != "no error") {
      refused += should_read ? 1 : 0;
      continue;
    }
    const auto expected = IsArray(doubles(table.values).reshape({-1, std::ssize(table.usecols)}));
    const Array actual = read(table.text, options);
    wrong += ::testing::Value(actual, expected) ? 0 : 1;
    EXPECT_THAT(actual, expected) << "seed " << seed << ":\n" << table.text;
  }
  EXPECT_LT(refused, readable / 20);
}

// Words and numbers, typed with any white space between them.
struct TypedTable {
  explicit TypedTable(unsigned seed) {
    std::mt19937 random(seed);
    const auto pick = [&](std::initializer_list<const char*> words) {
      return std::string(std::data(words)[random() % words.size()]);
    };
    const int width = 2 + static_cast<int>(random() % 4);
    // Two words with a space between them are one cell, like `New York`, so there is one at most.
    const int word_column = static_cast<int>(random() % (2 * width));
    const bool reads_all = random() % 2 == 0;
    std::vector<int64_t> columns;
    for (int column = 0; column < width; ++column) {
      if (column != word_column && (reads_all || random() % 2 == 0)) columns.push_back(column);
    }
    if (columns.empty()) columns.push_back((word_column + 1) % width);
    if (std::ssize(columns) < width) options.usecols = columns;

    const auto end_cell = [&](int column) {
      return column + 1 < width ? pick({" ", " ", "\t", "\t", "  ", " \t", "\t\t"})
                                : pick({"\n", "\n", "\n", "\n", " \n", "\t\n"});
    };
    if (random() % 4 == 0) text += pick({"Results\n", "Survey of the rooms\n"});
    if (random() % 3 == 0) {
      for (int column = 0; column < width; ++column)
        text += pick({"x", "speed"}) + end_cell(column);
    }
    const size_t top = text.size();
    for (auto rows = 1 + random() % 5; rows > 0; --rows) {
      for (int column = 0; column < width; ++column) {
        const double value = static_cast<double>(random() % 1000) / (seed % 2 == 0 ? 1 : 4);
        if (std::ranges::count(columns, column) > 0) values.push_back(value);
        text += column == word_column ? pick({"bob", "Oslo"}) : std::format("{}", value);
        text += end_cell(column);
      }
    }
    if (word_column < width) put_tabs_first(text.substr(top), columns);
  }

  // Where tabs split every row alike and a cell holds a space, like `Room 101`, they are the file's
  // own separator. With an empty cell, they may as well align columns.
  void put_tabs_first(const std::string& data, const std::vector<int64_t>& columns) {
    std::vector<double> numbers;
    std::set<size_t> widths;
    std::set<size_t> filled_widths;
    bool has_space = false;
    std::istringstream lines(data);
    for (std::string line; std::getline(lines, line);) {
      std::vector<std::vector<std::string>> cells;
      std::istringstream row(line + '\t');
      for (std::string cell; std::getline(row, cell, '\t');) {
        std::istringstream words(cell);
        cells.emplace_back(std::istream_iterator<std::string>(words),
                           std::istream_iterator<std::string>());
        has_space |= cells.back().size() > 1;
      }
      for (const size_t column : columns) {
        if (column >= cells.size() || cells[column].size() != 1 || cells[column][0][0] > '9')
          return;
        numbers.push_back(std::stod(cells[column][0]));
      }
      widths.insert(cells.size());
      filled_widths.insert(cells.size() - std::ranges::count(cells, std::vector<std::string>()));
    }
    if (!has_space || (widths.size() > 1 && filled_widths.size() > 1)) return;
    if (widths == filled_widths) values = numbers;
    values_with_gaps = numbers;
  }

  std::string text;
  LoadtxtOptions options;
  std::vector<double> values;
  std::optional<std::vector<double>> values_with_gaps;
};

TEST(LoadtxtTest, ATableTypedWithTabsAndSpacesComesBackWholeOrIsRefused) {
  const int rounds = testing::runs_long_form() ? 500'000 : 30'000;
  int refused = 0;
  int wrong = 0;
  for (int seed = 0; seed < rounds && wrong < 20; ++seed) {
    const TypedTable table(seed);
    if (refusal(table.text, table.options) != "no error") {
      ++refused;
      continue;
    }
    const std::vector<double> actual = read(table.text, table.options).to_vector<double>();
    if (actual == table.values_with_gaps) continue;
    wrong += actual == table.values ? 0 : 1;
    EXPECT_EQ(actual, table.values) << "seed " << seed << ":\n" << table.text;
  }
  EXPECT_LT(refused, rounds / 20);
}

TEST(LoadtxtTest, NumbersBetweenAnyMixOfTabsAndSpacesAreReadByWhiteSpace) {
  const char* const gaps[] = {" ", "\t", "  ", " \t"};
  std::mt19937 random(4);
  for (int round = 0; round < 2000; ++round) {
    const int width = 2 + round % 3;
    const int count = width * (2 + round % 4);
    std::string text;
    for (int i = 1; i <= count; ++i) {
      text += std::to_string(i) + (i % width == 0 ? "\n" : gaps[random() % std::size(gaps)]);
    }
    ASSERT_THAT(read(text), IsArray(arange(1, count + 1, float64).reshape({-1, width}))) << text;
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
              IsArray(doubles({{1, 9}, {8, 9}, {8, 9}, {8, 9}})));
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
       {many("A title\n") + "a,b\n1,0\n2,0\n3,0\n", "1,0\n" + many("# note\n") + "2,0\n3,0\n",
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
