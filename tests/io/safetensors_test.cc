// //tests/tools/cli:safetensors_test has the reference library read and write these files.

#include "weft/io/safetensors.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::ThrowsMessage;

std::string file_of(const std::string& header, const std::string& data) {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), 8) + header + data;
}

std::string entry(const std::string& key, const char* dtype, const char* shape, const char* range) {
  return '"' + key + R"(":{"data_offsets":)" + range + R"(,"dtype":")" + dtype + R"(","shape":)" +
         shape + '}';
}

Safetensors open(const std::string& file) {
  return load_safetensors(std::as_bytes(std::span(file)));
}

TEST(SafetensorsTest, TheBytesAreFixed) {
  std::vector<std::byte> bytes;
  const Array half = array({{1, 2}, {3, 4}}, bfloat16).T();
  save_safetensors(bytes, {{"a", array({7}, uint8)}, {"b", half}}, {.metadata = {{"k", "é\""}}});
  const std::string header = R"({"__metadata__":{"k":"é\""},)" + entry("a", "U8", "[1]", "[8,9]") +
                             ',' + entry("b", "BF16", "[2,2]", "[0,8]") + '}';
  EXPECT_EQ(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()),
            file_of(header + std::string(-header.size() % 8, ' '),
                    std::string("\x80\x3f\x40\x40\x00\x40\x80\x40\x07", 9)));
  const Safetensors file = load_safetensors(bytes);
  EXPECT_THAT(file["b"], IsArray(half));
  EXPECT_THAT(file.metadata(), ElementsAre(Pair("k", "é\"")));
}

TEST(SafetensorsTest, AMappedArrayTakesNoMemoryAndKeepsItsChangesToItself) {
  const std::string path = ::testing::TempDir() + "mapped.safetensors";
  save_safetensors(path, {{"a", ones(3000)}, {"b", arange(5000.0)}, {"c", zeros(0)}});
  const Safetensors file = load_safetensors(path, {.mmap = true, .max_bytes = 0});
  reset_stats();
  Array b = file["b"];
  EXPECT_EQ(stats().allocated_bytes, 0);
  b.at(1) = -1;
  EXPECT_THAT(file["b"], IsArray(arange(5000.0)));
  EXPECT_EQ(file["c"].size(), 0);
  EXPECT_THAT([&] { load_safetensors(path, {.max_bytes = 12'000})["b"]; },
              ThrowsMessage<IoError>(HasSubstr("key 'b': it has 20000 bytes")));
}

TEST(SafetensorsTest, AnArrayThatIsNotAlignedIsStillRead) {
  const std::string path = ::testing::TempDir() + "odd.safetensors";
  std::string header =
      '{' + entry("a", "BOOL", "[1]", "[0,1]") + ',' + entry("b", "I16", "[]", "[1,3]") + '}';
  header.append(header.size() % 2, ' ');
  std::ofstream(path) << file_of(header, "\x02\x01\x01");
  const Safetensors file = load_safetensors(path, {.mmap = true});
  EXPECT_THAT(file["a"].view(uint8), IsArray(array({1}, uint8)));
  EXPECT_THAT(file["b"], IsArray(array(257, int16)));
}

TEST(SafetensorsTest, ABadEntryIsNamed) {
  const std::string good = entry("a", "U8", "[2]", "[0,2]") + ',';
  const std::pair<std::string, const char*> cases[] = {
      {good + entry("b", "U8", "[3]", "[1,4]"), "'b' overlaps 'a'"},
      {good + entry("b", "U8", "[1]", "[3,4]"), "unused bytes come before 'b'"},
      {good + entry("b", "U8", "[9]", "[2,11]"), "cut short: 'b'"},
      {good + entry("b", "U8", "[1]", "[2,3]"), "1 bytes follow"},
      {good + entry("a", "U8", "[2]", "[2,4]"), "'a' is a duplicate"},
      {good + entry("b", "F32", "[1]", "[2,4]"), "'b': float32 of shape (1,) takes 4 bytes"},
      {good + entry("b", "U8", "[4294967296,4294967296]", "[2,4]"), "'b': the shape"},
      {good + entry("b", "U8", "[-2]", "[2,4]"), "'b': shape must be"},
      {good + entry("b", "U8", "[2]", "[4,2]"), "'b': data_offsets"},
      {good + entry("b", "U8", "[[[2]]]", "[2,4]"), "'b' is nested"},
      {good + R"("b":[])", "'b': it must be an object"},
      {good + R"("__metadata__":{"k":1})", "'k' must be a string"},
      {good, "not JSON"},
  };
  for (const auto& [entries, complaint] : cases) {
    const std::string file = file_of('{' + entries + '}', "1234");
    EXPECT_THAT([&] { open(file); }, ThrowsMessage<IoError>(HasSubstr(complaint)));
  }
  EXPECT_THAT([] { open(std::string("\0\0\0\x70\0\0\0\0{", 9)); },
              ThrowsMessage<IoError>(HasSubstr("the limit is")));
}

TEST(SafetensorsTest, ADtypeThatWeftLacksHarmsNoOtherArray) {
  const Safetensors file = open(file_of(
      '{' + entry("a", "F8_E4M3", "[1]", "[0,1]") + ',' + entry("b", "U8", "[]", "[1,2]") + '}',
      "ab"));
  EXPECT_THAT([&] { file["a"]; }, ThrowsMessage<IoError>(HasSubstr("no dtype for 'F8_E4M3'")));
  EXPECT_EQ(file["b"].item<int>(), 'b');
}

TEST(SafetensorsTest, APytorchFileIsRefusedWithTheWayToConvertIt) {
  const std::string zipped =
      "PK\3\4" + std::string(22, '\0') + std::string("\x0e\0\0\0", 4) + "model/data.pkl";
  for (const std::string& file :
       {zipped, std::string("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20")}) {
    EXPECT_THAT([&] { open(file); }, ThrowsMessage<IoError>(HasSubstr("safetensors.torch")));
  }
}

TEST(SafetensorsTest, WhatTheFormatCannotHoldIsRefused) {
  std::vector<std::byte> bytes;
  EXPECT_THROW(save_safetensors(bytes, {{"z", zeros(1, complex128)}}), DTypeError);
  EXPECT_THROW(save_safetensors(bytes, {{"__metadata__", zeros(1)}}), ValueError);
  EXPECT_THROW(save_safetensors(bytes, {{"a", zeros(1)}}, {.metadata = {{"k", "\xff"}}}),
               ValueError);
}

}  // namespace
}  // namespace weft::testing
