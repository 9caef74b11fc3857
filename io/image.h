#pragma once

#include "weft/array/array.h"
#include "weft/io/endpoints.h"  // IWYU pragma: export

namespace weft {

struct LoadImageOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool channels_last = false;
};

// The pixels of a PNG file as `rgb` takes them: uint8 of shape (3, height, width), or with a fourth
// channel if the file has transparency. Grey, palettes and other depths are converted to that. An
// image of over 32,768 pixels a side or 2^28 in all is refused.
Array load_image(const Input& file, const LoadImageOptions& options = {});

}  // namespace weft
