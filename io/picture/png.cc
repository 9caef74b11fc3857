#include "weft/io/picture/png.h"

#include <png.h>

#include "weft/array/types/message.h"

namespace weft::detail::picture {

std::string encode_png(std::span<const uint8_t> pixels, int64_t width, int64_t height,
                       int64_t channels) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&image, file.data(), &size, /*convert_to_8_bit=*/0, pixels.data(),
                                /*row_stride=*/0, /*colormap=*/nullptr) == 0) {
    throw IoError(message("libpng failed: {}", static_cast<const char*>(image.message)));
  }
  file.resize(size);
  return file;
}

}  // namespace weft::detail::picture
