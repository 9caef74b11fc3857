// Convolutions, and their gradients.

#include "weft/graph/grad.h"
#include "weft/graph/nn/functions.h"
#include "weft/graph/nn/images.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs dense_layer(Generator& rng, int64_t batch, int64_t channels, int64_t side) {
  return {rng.normal({batch, channels, side, side}),
          rng.normal({channels, channels, 3, 3}, {.scale = 0.05}), rng.normal(channels)};
}

Results conv_3x3(const Array& x, const Array& weight, const Array& bias) {
  return {nn::relu(nn::conv2d(x, weight, bias, {.padding = 1}))};
}

Results conv_gradient(const Array& x, const Array& weight, const Array& bias) {
  const auto loss = [](const std::vector<Array>& p) {
    return np::sum(np::square(nn::conv2d(p[0], p[1], p[2], {.padding = 1})));
  };
  return np::grad(loss)(std::vector{x, weight, bias});
}

Inputs depthwise_layer(Generator& rng, int64_t batch, int64_t channels, int64_t side) {
  return {rng.normal({batch, channels, side, side}), rng.normal({channels, 1, 3, 3}),
          rng.normal(channels)};
}

Results depthwise(const Array& x, const Array& weight, const Array& bias) {
  return {nn::relu(nn::conv2d(x, weight, bias, {.padding = 1, .groups = x.shape(1)}))};
}

Inputs image_and_filter(Generator& rng, int64_t height, int64_t width, int64_t taps) {
  return {rng.uniform({1, 1, height, width}), rng.normal({1, 1, taps, taps})};
}

Results one_channel(const Array& image, const Array& filter) {
  return {nn::conv2d(image, filter, {.padding = filter.shape(-1) / 2})};
}

}  // namespace

std::vector<Program> convolution_programs() {
  return {program("conv_3x3", dense_layer, conv_3x3),
          program("conv_gradient", dense_layer, conv_gradient),
          program("depthwise", depthwise_layer, depthwise),
          program("one_channel", image_and_filter, one_channel)};
}

}  // namespace weft::benchmarks
