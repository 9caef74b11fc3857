// Arrays of the dtypes that do not compute. tests/io/opaque_test.py compares them with NumPy's.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/graph/graph.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
namespace prim = detail::prim;

// 0 + 1j, 2 + 3j, ...
Array complex_ramp(int64_t count) { return arange(2 * count, float64).view("complex128"); }

Array byte_strings(std::string_view characters, DType dtype) {
  return array(std::vector<uint8_t>(characters.begin(), characters.end())).view(dtype);
}

TEST(OpaqueTest, NamesAndCodesGiveNumpysDtypes) {
  const std::tuple<const char*, const char*, char, int> cases[] = {
      {"c8", "complex64", 'c', 8},
      {"<c16", "complex128", 'c', 16},
      {"S3", "|S3", 'S', 3},
      {"U5", "<U5", 'U', 20},
      {"V0", "|V0", 'V', 0},
      {"M8", "datetime64", 'M', 8},
      {"M8[1D]", "datetime64[D]", 'M', 8},
      {"m8[10ms]", "timedelta64[10ms]", 'm', 8},
  };
  for (const auto& [code, name, kind, itemsize] : cases) {
    const DType dtype = code;
    EXPECT_EQ(dtype.name(), name);
    EXPECT_EQ(dtype.kind(), kind);
    EXPECT_EQ(dtype.itemsize(), itemsize);
    EXPECT_EQ(dtype, DType(name));
  }
  EXPECT_NE(DType("M8[s]"), DType("M8[ms]"));
  for (const char* bad : {"c4", "V", "S-1", "U536870912", "M8[x]", "M8[0s]", "S3[s]", ">U1"}) {
    EXPECT_THROW(DType{bad}, DTypeError) << bad;
  }
}

TEST(OpaqueTest, ArithmeticSaysHowToOpenTheArray) {
  const std::pair<DType, const char*> cases[] = {
      {"U1", "to_strings"}, {"M8[D]", "view(int64)"}, {"V1", "view(uint8)"}};
  for (const auto& [dtype, advice] : cases) {
    for (const int64_t size : {1, 100'000}) {
      Array x = zeros(size, dtype);
      const auto refuses = ThrowsMessage<DTypeError>(AllOf(HasSubstr(x.dtype().name()),  //
                                                           HasSubstr(advice)));
      EXPECT_THAT([&] { return x + x; }, refuses);
      EXPECT_THAT([&] { return x == 0; }, refuses);
      EXPECT_THAT([&] { return -x; }, refuses);
      EXPECT_THAT([&] { return x.astype(float32); }, refuses);
      EXPECT_THAT([&] { return x.item<float>(0); }, refuses);
      EXPECT_THAT([&] { x.at(0) = 1; }, refuses);
      EXPECT_THAT([&] { x.at(0) += x(0); }, refuses);
      EXPECT_THAT([&] { return array({x, ones(size)}); }, refuses);
    }
  }
  EXPECT_THROW(array({zeros(1, "M8[s]"), zeros(1, "M8[D]")}), DTypeError);
}

TEST(OpaqueTest, PartsAndCountsAreViews) {
  const Array z = complex_ramp(6).reshape({2, 3}).T();
  const Array dates = array({0, 19'782}, int64).view("M8[D]");
  reset_stats();
  const Array parts[] = {real(z), imag(z), dates.view(int64)};
  EXPECT_EQ(stats().allocated_bytes, 0);
  EXPECT_THAT(parts[0], IsArray(array({{0, 6}, {2, 8}, {4, 10}}, float64)));
  EXPECT_THAT(parts[1], IsArray(parts[0] + 1));
  EXPECT_THAT(parts[2], IsArray(array({0, 19'782}, int64)));
  EXPECT_THAT(to_strings(dates), ElementsAre("1970-01-01", "2024-02-29"));
}

TEST(OpaqueTest, AWriteNeverShowsInAPart) {
  Array z = complex_ramp(2);
  Array part = real(z);
  z.at(0) = z(1);
  part.at(1) = 9;
  EXPECT_THAT(part, IsArray(array({0, 9}, float64)));
  EXPECT_THAT(real(z), IsArray(array({2, 2}, float64)));
}

TEST(OpaqueTest, OtherNumbersAreTheirOwnRealPart) {
  EXPECT_THAT(real({1, 2}), IsArray({1, 2}));
  EXPECT_THAT(imag({1, 2}), IsArray({0, 0}));
  EXPECT_THAT(to_strings({0.5, 2.0}), ElementsAre("0.5", "2.0"));
  EXPECT_THROW(real(zeros(1, "S8")), DTypeError);
  EXPECT_THROW(ones(1).field("a"), DTypeError);
}

TEST(OpaqueTest, StringsOfTwoLengthsMeet) {
  Array narrow = byte_strings(std::string_view("a\0\xff\1", 4), "S2");
  const Array wide = byte_strings("xyzpqr", "S3");
  EXPECT_THAT(to_strings(array({narrow, wide})), ElementsAre("a", "\xff\1", "xyz", "pqr"));
  narrow.at(0) = wide(1);
  EXPECT_THAT(to_strings(narrow), ElementsAre("pq", "\xff\1"));
}

TEST(OpaqueTest, CodesThatAreNoCharactersAreReplaced) {
  const Array text = array({0xD800, 0x110000, 0x41}, uint32).view("U3");
  EXPECT_THAT(to_strings(text), ElementsAre("\uFFFD\uFFFDA"));
  EXPECT_EQ(::testing::PrintToString(text), R"(['\ud800\U00110000A'])");
}

TEST(OpaqueTest, ElementsWithoutBytesStillHaveAShape) {
  const Array nothing = zeros({2, 3}, "U0").T()({0, 2});
  EXPECT_THAT(to_strings(nothing), ElementsAre("", "", "", ""));
  EXPECT_THROW(zeros({int64_t{1} << 40, int64_t{1} << 40}, "U0"), ValueError);
  EXPECT_THROW(ones(2).view("U0"), ValueError);
}

TEST(OpaqueTest, TransformsMoveElementsButCannotOpenThem) {
  const Array z = complex_ramp(6).reshape({2, 3});
  const auto shuffle = [](const Array& x) {
    Array y = array({x(slice(none, none, -1)), x}).T().reshape(-1);
    y.at({0, 1}) = x(-1);
    return prim::select(arange(y.size()) < 5, y, x(0));
  };
  const Array expected = array({{4, 4, 2, 2, 0, 0}, {10, 10, 8, 8, 6, 6}}, float64);
  EXPECT_THAT(real(jit(shuffle)(z(1))), IsArray(expected(1)));
  EXPECT_THAT(imag(vmap(shuffle)(z)), IsArray(expected + 1));
  EXPECT_THROW(jit([](const Array& x) { return x.view(uint8); })(z), TraceError);
}

TEST(OpaqueTest, AKernelSeesOnlyWords) {
  const Array x = zeros({2, 3}, "S6");
  EXPECT_THAT(explain([](const Array& y) { return y.T().reshape(-1); }, x),
              ::testing::HasSubstr("map over (3, 2, 3) -> uint16 (3, 2, 3)"));
}

TEST(OpaqueTest, TheHiddenAxisDoesNotCountTowardsTheRank) {
  Shape shape = {2, 3};
  shape.resize(64, 1);
  EXPECT_THAT(real(complex_ramp(6).reshape(shape).T().reshape(-1)),
              IsArray(array({0, 6, 2, 8, 4, 10}, float64)));
}

}  // namespace
}  // namespace weft::testing
