#include "weft/io/image.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include <cstdint>
#include <span>
#include <vector>

#include "weft/io/pictures.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::byte> png_of(const Array& image) {
  std::vector<std::byte> file;
  rgb(image, {.gutter_px = 0, .frame_px = 0}).save(file);
  return file;
}

TEST(LoadImageTest, ItReadsWhatRgbWrites) {
  for (const int channels : {3, 4}) {
    const Array image = (arange(channels * 35) * 37).astype(uint8).reshape({channels, 5, 7});
    EXPECT_THAT(load_image(png_of(image)), IsArray(image));
    EXPECT_THAT(load_image(png_of(image), {.channels_last = true})(4, 2),
                IsArray(image(slice(), 4, 2)));
  }
}

TEST(LoadImageTest, GreyBecomesThreeChannels) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = 2;
  image.height = 1;
  const uint8_t levels[] = {7, 200};
  std::vector<std::byte> file(1000);
  png_alloc_size_t size = file.size();
  ASSERT_TRUE(png_image_write_to_memory(&image, file.data(), &size, 0, levels, 0, nullptr));
  EXPECT_THAT(load_image(std::span(file).first(size)),
              IsArray(array({{{7, 200}}, {{7, 200}}, {{7, 200}}}, uint8)));
}

TEST(LoadImageTest, OtherBytesAreRefused) {
  const std::vector<std::byte> file = png_of(ones({3, 40, 40}));
  EXPECT_THAT([&] { load_image(std::span(file).subspan(1)); },
              ThrowsMessage<IoError>(HasSubstr("not a PNG")));
  EXPECT_THAT([&] { load_image(std::span(file).first(file.size() - 20)); },
              ThrowsMessage<IoError>(HasSubstr("damaged")));
}

}  // namespace
}  // namespace weft::testing
