#pragma once

#include <cstdint>

#include "weft/array/array.h"
#include "weft/graph/nn/nn.h"

namespace examples {

// Two convolutions, after each of which the image is halved, and a dense layer.
class ConvNet : public weft::nn::Cell<ConvNet> {
 public:
  ConvNet(int64_t height, int64_t width, int64_t classes)
      : height_(height),
        width_(width),
        out_(add<weft::nn::Dense>("out", 32 * (height / 4) * (width / 4), classes)) {}

  // A score for each grey image and class.
  weft::Array construct(const weft::Array& images) const {
    const int64_t count = images.shape(0);
    weft::Array x = images.reshape({count, 1, height_, width_});
    x = weft::nn::relu(pool_(first_(x)));
    x = weft::nn::relu(pool_(second_(x)));
    return out_(x.reshape({count, -1}));
  }

 private:
  int64_t height_;
  int64_t width_;
  weft::nn::Conv2d& first_ = add<weft::nn::Conv2d>("first", 1, 16, 5, {.padding = 2});
  weft::nn::Conv2d& second_ = add<weft::nn::Conv2d>("second", 16, 32, 3, {.padding = 1});
  weft::nn::MaxPool2d& pool_ = add<weft::nn::MaxPool2d>("pool", 2);
  weft::nn::Dense& out_;
};

}  // namespace examples
