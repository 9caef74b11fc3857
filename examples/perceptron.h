#pragma once

#include <cstdint>

#include "weft/array/array.h"
#include "weft/graph/nn/nn.h"

namespace examples {

// A cell owns its layers, and finds their parameters under the names given to `add`.
class Perceptron : public weft::nn::Cell<Perceptron> {
 public:
  Perceptron(int64_t pixels, int64_t classes)
      : pixels_(pixels),
        hidden_(add<weft::nn::Dense>("hidden", pixels, kHiddenUnits)),
        out_(add<weft::nn::Dense>("out", kHiddenUnits, classes)) {}

  // A score for each image and class.
  weft::Array construct(const weft::Array& images) const {
    return out_(weft::nn::relu(hidden_(images.reshape({images.shape(0), pixels_}))));
  }

 private:
  static constexpr int kHiddenUnits = 256;

  int64_t pixels_;
  weft::nn::Dense& hidden_;
  weft::nn::Dense& out_;
};

}  // namespace examples
