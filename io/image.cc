#include "weft/io/image.h"

#include <png.h>

#include <memory>
#include <string_view>

#include "weft/array/base/op_scope.h"
#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/io/bytes/input.h"
#include "weft/io/picture/limits.h"
#include "weft/system/fault.h"

namespace weft {

namespace io = detail::io;

namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

void expect_png(std::string_view start) {
  if (start != kSignature) io::fail("not a PNG file");
}

// To (height, width, channels).
Array decode(io::Bytes file) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup(&image, png_image_free);
  const auto check = [&](int succeeded) {
    if (succeeded == 0) io::fail("a damaged PNG file: {}", static_cast<const char*>(image.message));
  };
  check(png_image_begin_read_from_memory(&image, file.data(), file.size()));
  detail::picture::check_size(image.width, image.height);
  const bool has_alpha = (image.format & PNG_FORMAT_FLAG_ALPHA) != 0;
  image.format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  image.flags |=
      PNG_IMAGE_FLAG_16BIT_sRGB;  // Else libpng would take such samples for linear light.
  const auto [pixels, bytes] =
      detail::allocate_host({image.height, image.width, has_alpha ? 4 : 3}, uint8);
  check(png_image_finish_read(&image, /*background=*/nullptr, bytes.data(), /*row_stride=*/0,
                              /*colormap=*/nullptr));
  return pixels;
}

}  // namespace

Array load_image(const Input& file, const LoadImageOptions& options) {
  const detail::OpScope scope("load_image");
  const Array pixels = io::blaming(io::name_of(file), [&] {
    const auto storage = io::open_storage(file, kSignature.size(), expect_png);
    const detail::Unwritten whole = io::allocate_bytes(storage->size());
    storage->read(0, whole.bytes);
    return detail::on_current_device(decode(whole.bytes));
  });
  return options.channels_last ? pixels : detail::prim::move_axis(pixels, 2, 0);
}

}  // namespace weft
