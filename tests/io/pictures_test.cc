#include "weft/io/pictures.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <locale>
#include <numeric>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "weft/io/codec/sha256.h"
#include "weft/io/npy.h"
#include "weft/io/picture/distribution.h"
#include "weft/tests/io/files.h"
#include "weft/tests/support/data.h"

namespace weft::testing {
namespace {

namespace fs = std::filesystem;
using detail::picture::Distribution;
using detail::picture::distribution_of;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr int kBlack = 0x000000;
constexpr int kWhite = 0xffffff;
constexpr int kRed = 0xff0000;
constexpr int kBlue = 0x0000ff;

// Each pixel as 0xRRGGBB, row by row.
std::vector<int> colors(const Array& pixels) {
  const Array p = pixels.astype(int32);
  return (p(ellipsis, 0) * 65536 + p(ellipsis, 1) * 256 + p(ellipsis, 2)).to_vector<int>();
}

int64_t count(const Array& pixels, int color) { return std::ranges::count(colors(pixels), color); }

std::vector<int> bytes_shown(const Array& values) {
  return rgb(values * ones({3, 1, 1}, values.dtype())).pixels()(0, slice(), 0).to_vector<int>();
}

Array decode(const std::string& file, int64_t channels) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  EXPECT_TRUE(png_image_begin_read_from_memory(&image, file.data(), file.size()));
  image.format = channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  std::vector<uint8_t> pixels(PNG_IMAGE_SIZE(image));
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  return array(pixels).reshape({image.height, image.width, channels});
}

std::vector<std::string> sigma_labels(const Distribution& distribution) {
  std::vector<std::string> labels;
  labels.reserve(distribution.sigmas.size());
  for (const auto& mark : distribution.sigmas) labels.push_back(mark.label);
  return labels;
}

class PhotoTest : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto path = data_file("mysteryman.npy");
    if (!path) GTEST_SKIP() << "needs WEFT_DATA";
    image_ = load(*path);
  }

  Array image_;
  const Array mean_ = array({0.485, 0.456, 0.406});
  const Array std_ = array({0.229, 0.224, 0.225});
};

TEST_F(PhotoTest, RgbUndoesTheNormalisation) {
  const Picture picture = rgb(image_, {.mean = {0.485, 0.456, 0.406}, .std = std_});
  EXPECT_EQ(picture.pixels().shape(), (Shape{196, 196, 3}));
  EXPECT_THAT(picture.pixels()(0, 0).to_vector<int>(), ElementsAre(103, 105, 65));
  detail::io::Sha256 hash;
  hash.update(std::as_bytes(picture.pixels().span<uint8_t>()));
  EXPECT_EQ(hash.finish(), "8a78e317593585135d75df8941c4dc0fd8b913aa5839727bd2f533ce1b311bba");
}

TEST_F(PhotoTest, ChansFlagsWhatIsOutOfRange) {
  const Array raw = chans(image_).pixels();
  EXPECT_EQ(raw.shape(), (Shape{204, 612, 3}));
  EXPECT_EQ(count(raw, kRed), 18251);
  EXPECT_EQ(count(raw, kBlue), 36717);
  const Array shifted = chans(image_ * 0.3 + 0.5).pixels();
  EXPECT_GT(count(shifted, kRed), 0);
  EXPECT_EQ(count(shifted, kBlue), 0);
  const Array unit = chans(image_ * std_.reshape({3, 1, 1}) + mean_.reshape({3, 1, 1})).pixels();
  EXPECT_EQ(count(unit, kRed) + count(unit, kBlue), 0);
}

TEST_F(PhotoTest, EachCenterHasItsLimitsAndBins) {
  for (const auto& [center, low, high, bins] :
       {std::tuple("zero", -2.746, 2.748, 87), std::tuple("mean", -3.508, 2.763, 76),
        std::tuple("range", -2.213, 2.737, 96)}) {
    const Distribution found = distribution_of(image_, center, 10000, true);
    EXPECT_NEAR(found.axis.low, low, 5e-4) << center;
    EXPECT_NEAR(found.axis.high, high, 5e-4) << center;
    EXPECT_THAT(found.densities, SizeIs(bins)) << center;
    EXPECT_NEAR(std::reduce(found.densities.begin(), found.densities.end()) * found.bin_width, 1,
                1e-12);
  }
}

TEST_F(PhotoTest, ThePlotIsTitledAndLabelledWithoutColor) {
  const ScopedDisplay scope({.color = true});
  EXPECT_THAT(plt(image_ + 0).svg(), AllOf(HasSubstr("pending(add)<"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(plt(image_).svg(),
              AllOf(HasSubstr(">10000 samples (μ=-0.374, σ=1.077) of Array[3, 196, 196] n=115248 "
                              "x∈[-2.118, 2.640] μ=-0.388 σ=1.073 CPU<"),
                    HasSubstr(">min=-2.118<"), HasSubstr(">max=2.640<"), HasSubstr(">-2σ<"),
                    HasSubstr("bold\">μ<"), HasSubstr(">+σ<")));
}

TEST(RgbTest, EachKindOfValueBecomesAByte) {
  EXPECT_THAT(bytes_shown(array({-1.0, 0.001, 0.002, 0.5, 1.0, 2.0, nan, inf, -inf})),
              ElementsAre(0, 0, 1, 128, 255, 255, 0, 255, 0));
  EXPECT_THAT(bytes_shown(array({-5, 1, 255, 300})), ElementsAre(0, 1, 255, 255));
  EXPECT_THAT(bytes_shown(array({-128, 127}, int8)), ElementsAre(0, 127));
  EXPECT_THAT(bytes_shown(array({0.5}, float16)), ElementsAre(128));
  EXPECT_THAT(bytes_shown(array({false, true})), ElementsAre(0, 255));
  EXPECT_THAT(colors(rgb(ones({3, 1, 1}, int32), {.std = {1.0, 0.5, 0.0}}).pixels()),
              ElementsAre(0xff8000));
}

TEST(RgbTest, BatchesHaveTheirSizes) {
  const std::tuple<Shape, int, int> cases[] = {
      {{4, 3, 196, 196}, 408, 408},
      {{8, 3, 196, 196}, 816, 408},
      {{2, 3, 3, 196, 196}, 628, 440},
      {{2, 3, 1, 1000}, 1008, 18},
      // Two tiles of 480 fit in 966, but not in the 958 that the outer level hands down.
      {{2, 3, 1, 472}, 960, 9},
      {{1, 2, 3, 1, 472}, 496, 34}};
  for (const auto& [shape, width, height] : cases) {
    const Picture picture = rgb(zeros(shape));
    EXPECT_EQ(std::pair(picture.width(), picture.height()),
              (std::pair<int64_t, int64_t>(width, height)));
  }
}

TEST(RgbTest, TilesFillRowsWithinOpaqueBordersThatDoNotScale) {
  const Array images = array({{0, 0, 1, 9}, {0, 0, 2, 9}, {0, 0, 3, 9}}).reshape({3, 1, 1, 4});
  const Array pixels =
      rgb(images, {.channels_last = true, .gutter_px = 1, .scale = 2, .view_width = 12}).pixels();
  ASSERT_EQ(pixels.shape(), (Shape{12, 12, 4}));
  EXPECT_THAT(colors(pixels(3)), ElementsAre(kWhite, kBlack, 1, 1, kBlack, kWhite, kWhite, kBlack,
                                             2, 2, kBlack, kWhite));
  EXPECT_THAT(colors(pixels(slice(), 2)), ElementsAre(kWhite, kBlack, 1, 1, kBlack, kWhite, kWhite,
                                                      kBlack, 3, 3, kBlack, kWhite));
  EXPECT_EQ(count(pixels(slice(6, 12), slice(6, 12)), kWhite), 36);
  EXPECT_THAT(pixels(2, slice(0, 3), 3).to_vector<int>(), ElementsAre(255, 255, 9));
}

TEST(RgbTest, AnyBatchShowsEachElementAsOneSquare) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 20; ++trial) {
    const Shape shape = {up_to(3), up_to(7), 1, up_to(3), up_to(3)};
    const int scale = up_to(3);
    const Array numbers = arange(1, ones(shape).size() + 1).reshape(shape);
    const Array blues = numbers * array({0, 0, 1}).reshape({3, 1, 1});
    std::vector<int> shown =
        colors(rgb(blues, {.scale = scale, .view_width = up_to(150)}).pixels());
    std::erase_if(shown, [](int color) { return color == kBlack || color == kWhite; });
    std::ranges::sort(shown);
    EXPECT_EQ(shown,
              (arange(numbers.size() * scale * scale) / (scale * scale) + 1).to_vector<int>());
  }
}

TEST(ChansTest, ValuesTakeTheScaleOrAFixedColor) {
  const Array x = array({{-1.0, 0.0, 1.0 / 32, 0.5, 1.0, -1.01, 1.01, -inf, inf, nan}});
  EXPECT_EQ(chans(x).pixels().shape(), (Shape{9, 18, 3}));
  EXPECT_THAT(colors(chans(x, {.gutter_px = 0, .frame_px = 0}).pixels()),
              ElementsAre(0xe2d9e2, 0x301437, 0x351339, 0xb15552, 0xe2d9e2, kBlue, kRed, 0x00ffff,
                          0xff00ff, 0xffff00));
  const ChansOptions own = {.cmap = "000000 ff0000",
                            .cm_below = "000001",
                            .cm_above = "000002",
                            .cm_ninf = "000003",
                            .cm_pinf = "000004",
                            .cm_nan = "000005",
                            .channels_last = true,
                            .gutter_px = 0,
                            .frame_px = 0};
  EXPECT_THAT(colors(chans(x.reshape({1, 10, 1}), own).pixels()),
              ElementsAre(0, 0x800000, 0x830000, 0xbf0000, kRed, 1, 2, 3, 4, 5));
}

TEST(PltTest, TheSampleFollowsTheSeed) {
  const Array x = arange(115248);
  const Distribution found = distribution_of(x, "zero", 3, true);
  EXPECT_EQ(found.first_edge, 35286);
  EXPECT_NEAR(found.bin_width * 10, 87610 - 35286, 1e-9);
  EXPECT_EQ(found.normal.value_or(Distribution::Normal()).mean * 3, 35286 + 83240 + 87610);
  const ScopedDisplay scope({.plt_seed = 7});
  EXPECT_EQ(distribution_of(x, "zero", 1, true).first_edge + 0.5, std::mt19937_64(7)() % 115248);
}

TEST(PltTest, TheTitleCountsWhatIsShown) {
  const Array x = array({0.0, 1.0, 3.0});
  EXPECT_THAT(plt(x, {.max_s = 0}).svg(), HasSubstr(">Array[3] x∈"));
  EXPECT_THAT(plt(x, {.plt0 = false}).svg(),
              HasSubstr(">2 non-zero samples (μ=2.000, σ=1.414) of Array[3]"));
  EXPECT_THAT(plt({nan, 1.0}).svg(), HasSubstr(">1 samples of Array[2]"));
}

TEST(PltTest, FarDeviationsAreMarkedInTens) {
  Array x = zeros(1000);
  x.at(0) = 1;  // 31.6 deviations from the mean.
  EXPECT_THAT(sigma_labels(distribution_of(x, "range", 0, true)),
              ElementsAre("μ", "+10σ", "+20σ", "+30σ"));
  Array missed = arange(100000, float32);
  missed.at(0) = 1e30;
  EXPECT_LE(distribution_of(missed, "zero", 10, true).sigmas.size(), 2001);
}

TEST(PltTest, EqualValuesMakeOneBarAndNoCurve) {
  const Distribution found = distribution_of(full(5, 3.0), "range", 0, true);
  EXPECT_NEAR(found.axis.low, -3.12, 1e-12);
  EXPECT_EQ(found.first_edge, 2.5);
  EXPECT_THAT(std::vector<float>(found.densities.begin(), found.densities.end()),
              ElementsAre(0, 0, 0, 0, 0, 10, 0, 0, 0, 0));
  EXPECT_FALSE(found.normal);
  EXPECT_THAT(found.sigmas, IsEmpty());
}

TEST(PltTest, NoFiniteValuesLeaveOnlyTheAxis) {
  for (const Array& x : {zeros(0), array({nan, inf})}) {
    const Distribution found = distribution_of(x, "mean", 0, true);
    EXPECT_TRUE(found.axis.low == -1 && found.axis.high == 1);
    EXPECT_FALSE(found.extremes);
    EXPECT_THAT(found.densities, IsEmpty());
  }
}

TEST(PltTest, ExtremeValuesHaveFiniteCoordinates) {
  for (const Array& x : {array({-1.7e308, 1.7e308}, float64), array({0.0, 5e-324}, float64),
                         array({1.0, std::nextafter(1.0, 2.0)}, float64), full(3, 1e300, float64),
                         array({true, false}), zeros(3), array(2)}) {
    for (const char* center : {"zero", "mean", "range"}) {
      const std::string svg =
          plt(x, {.center = center, .plt0 = false}).svg() + plt(x, {.center = center}).svg();
      EXPECT_THAT(svg, AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf,")), Not(HasSubstr("Vinf")),
                             Not(HasSubstr("-inf"))))
          << x;
    }
  }
}

TEST(PltTest, ADecimalCommaChangesNoByte) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::string expected = plt({0.5, 1.25}).svg();
  const std::locale earlier = std::locale::global(std::locale(std::locale(), new Comma));
  EXPECT_EQ(plt({0.5, 1.25}).svg(), expected);
  std::locale::global(earlier);
}

TEST(PltTest, TheFieldNamesOfAnEmptyRecordArrayNeverReachTheSvg) {
  const Array records = load(bytes(npy_file(header("[('<script>', '<f4')]", "(0,)"), "")));
  EXPECT_THROW(plt(records), DTypeError);
}

TEST(PicturesTest, ASideMayHave32768PixelsAndALargerPictureIsRefusedEarly) {
  EXPECT_EQ(rgb(zeros({3, 1, 32768})).width(), 32768);
  const Array small = zeros({3, 2, 2});
  reset_stats();
  EXPECT_THROW(rgb(small, {.scale = 8193}), ValueError);
  EXPECT_THROW(chans(small, {.scale = 8193}), ValueError);
  EXPECT_LT(stats().allocated_bytes, 1 << 20);
}

TEST(PicturesTest, BadArgumentsAreNamed) {
  const Array x = zeros({3, 2, 2});
  const std::pair<std::function<void()>, const char*> cases[] = {
      {[&] { rgb(x(0)); }, "rgb: needs at least one image of shape (C, H, W), got shape (2, 2)"},
      {[&] { rgb(zeros({0, 3, 2, 2})); }, "at least one image"},
      {[&] { rgb(x, {.channels_last = true}); }, "3 or 4 channels, got 2"},
      {[&] { rgb(x, {.mean = {1, 2}}); }, "mean needs a value for each of 3 channels"},
      {[&] { rgb(x, {.scale = 0}); }, "scale must be from 1"},
      {[&] { rgb(x, {.gutter_px = -1}); }, "gutter_px must be from 0"},
      {[&] { rgb(zeros({3, 1, 32769})); }, "32769 by 1 pixels"},
      {[&] { rgb(x, {.scale = 8193}); }, "16386 by 16386 pixels"},
      {[&] { chans(zeros({4000, 1, 1}), {.view_width = 1}); }, "9 by 36000 pixels"},
      {[&] { chans(zeros(4)); }, "chans: needs at least one image"},
      {[&] { chans(x, {.cmap = "jet"}); }, "cmap must be"},
      {[&] { chans(x, {.cm_nan = "yellow"}); }, "six hex digits"},
      {[&] { plt(x, {.center = "median"}); }, "plt: center must be"},
      {[&] { plt(x, {.max_s = -1}); }, "max_s must not be negative"},
      {[&] { plt(x, {.width = 32769}); }, "width must be from 100 to 32768"},
      {[&] { plt(x, {.width = 20000, .height = 20000}); }, "20000 by 20000 pixels"},
      {[&] { rgb(x).save("a.svg"); }, "must end in .png"},
      {[&] { plt(x).save("a.jpg"); }, "must end in .svg or .png"},
      {[&] { set_display({.plt_seed = -1}); }, "plt_seed must be from 0"}};
  for (const auto& [call, text] : cases) EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(text)));
}

class SaveTest : public FolderTest {
 protected:
  ~SaveTest() override { unsetenv("WEFT_RESVG"); }

  // Has weft start the pinned resvg with these options, and none of the machine's fonts.
  void use_resvg(const std::string& options) const {
    const fs::path script =
        file_with("resvg", "#!/bin/sh\nexec \"$RESVG_UNDER_TEST\" --skip-system-fonts " + options +
                               " \"$@\"\n");
    fs::permissions(script, fs::perms::owner_all);
    setenv("WEFT_RESVG", script.c_str(), 1);
  }

  const Plot plot_ = plt({-1.0, 0.0, 0.5, 2.0}, {.width = 600, .height = 150});
};

TEST_F(SaveTest, APngHoldsThePixels) {
  for (const int channels : {3, 4}) {
    const Array image = (arange(5 * 7 * channels) * 37 % 256).reshape({5, 7, channels});
    rgb(image, {.channels_last = true}).save(folder_ / "a.png");
    const Array pixels = decode(read_file(folder_ / "a.png"), channels);
    EXPECT_EQ(pixels.shape(), image.shape());
    EXPECT_EQ(pixels.to_vector<int>(), image.to_vector<int>());
  }
}

TEST_F(SaveTest, ResvgDrawsBarsLinesAndText) {
  use_resvg("--use-font-file \"$FONT_UNDER_TEST\"");
  const fs::path path = folder_ / "-o $HOME; 'a b'.png";
  plot_.save(path);
  const Array pixels = decode(read_file(path), 3);
  ASSERT_EQ(pixels.shape(), (Shape{150, 600, 3}));
  for (const int color : {0x00bfff, 0x1f77b4, kRed}) EXPECT_GT(count(pixels, color), 0) << color;
  EXPECT_LT(count(pixels(slice(0, 20)), kWhite), 20 * 600) << "no title";
}

TEST_F(SaveTest, WithoutResvgOrAFontTheErrorSaysWhatToInstallAndNothingIsLost) {
  const fs::path path = file_with("a.png", "earlier");
  use_resvg("");
  EXPECT_THAT([&] { plot_.save(path); }, ThrowsMessage<IoError>(HasSubstr("install DejaVu")));
  setenv("WEFT_RESVG", (folder_ / "absent").c_str(), 1);
  EXPECT_THAT([&] { plot_.save(path); }, ThrowsMessage<IoError>(HasSubstr("install resvg")));
  EXPECT_EQ(read_file(path), "earlier");
  plot_.save(folder_ / "a.svg");
  EXPECT_THAT(read_file(folder_ / "a.svg"), AllOf(StartsWith("<svg "), plot_.svg()));
}

}  // namespace
}  // namespace weft::testing
