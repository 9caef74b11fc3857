// Matrix products with work before and after them.

#include <cmath>
#include <span>

#include "weft/graph/grad.h"
#include "weft/graph/nn/functions.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/manipulation/transpose.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/statistics.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/weights.h"

namespace weft::benchmarks {
namespace {

Inputs clusters(Generator& rng, int64_t count, int64_t dimensions, int64_t k) {
  const Array centres = rng.normal({k, dimensions}, {.scale = 3});
  return {centres(rng.integers(0, k, count)) + rng.normal({count, dimensions}),
          centres + rng.normal({k, dimensions})};
}

// One round of Lloyd's algorithm.
Results kmeans(const Array& points, const Array& centres) {
  const Array distances = np::sum(centres * centres, 1) - 2 * np::matmul(points, centres.T());
  const Array labels = np::argmin(distances, 1);
  Array counts = np::zeros(centres.shape(0));
  Array sums = np::zeros(centres.shape());
  counts.at(labels).add(1);
  sums.at(labels).add(points);
  return {sums / np::maximum(counts, 1)(slice(), newaxis), labels};
}

Inputs perceptron(Generator& rng, int64_t batch, int64_t features, int64_t hidden,
                  int64_t classes) {
  return {dense_weights(rng, features, hidden), rng.normal(hidden, {.scale = 0.1}),
          dense_weights(rng, hidden, classes),  rng.normal(classes, {.scale = 0.1}),
          rng.normal({batch, features}),        rng.integers(0, classes, batch)};
}

// One step of gradient descent: the new parameters, and the loss.
Results mlp_step(const Array& w1, const Array& b1, const Array& w2, const Array& b2, const Array& x,
                 const Array& labels) {
  const auto loss = [&](const std::vector<Array>& p) {
    const Array hidden = nn::relu(np::matmul(x, p[0]) + p[1]);
    return nn::softmax_cross_entropy(np::matmul(hidden, p[2]) + p[3], labels);
  };
  Results results = {w1, b1, w2, b2};
  const auto [value, gradients] = np::value_and_grad(loss)(results);
  for (size_t i = 0; i < gradients.size(); ++i) results[i] -= 0.05 * gradients[i];
  results.push_back(value);
  return results;
}

struct Layer {
  static constexpr size_t kArrays = 6;

  Array qkv, out, gate_and_up, down, keys, values;
};

Inputs language_model(Generator& rng, int64_t layers, int64_t width, int64_t hidden,
                      int64_t context, int64_t words) {
  const Shape cache = {width / kHeadWidth, context, kHeadWidth};
  Inputs inputs = {rng.normal({1, width}), dense_weights(rng, width, words)};
  for (int64_t layer = 0; layer < layers; ++layer) {
    inputs.insert(inputs.end(),
                  {dense_weights(rng, width, 3 * width), dense_weights(rng, width, width),
                   dense_weights(rng, width, 2 * hidden), dense_weights(rng, hidden, width),
                   rng.normal(cache), rng.normal(cache)});
  }
  return inputs;
}

Array rms_norm(const Array& x) { return x / np::sqrt(np::mean(x * x) + 1e-5); }

// The token attends to the cache and to itself.
Array decode(Array x, const Layer& layer) {
  const Array qkv = np::matmul(rms_norm(x), layer.qkv).reshape({3, -1, 1, kHeadWidth});
  const Array q = qkv(0) / std::sqrt(kHeadWidth);
  const Array scores = np::concatenate(
      {np::matmul(q, np::swapaxes(layer.keys, 1, 2)), np::sum(q * qkv(1), 2, {.keepdims = true})},
      2);
  const Array shares = nn::softmax(scores);
  const Array mixed = np::matmul(shares(ellipsis, slice(-1)), layer.values) +
                      shares(ellipsis, slice(-1, none)) * qkv(2);
  x += np::matmul(mixed.reshape({1, -1}), layer.out);
  const Array both = np::matmul(rms_norm(x), layer.gate_and_up).reshape({2, 1, -1});
  return x + np::matmul(both(0) * nn::sigmoid(both(0)) * both(1), layer.down);
}

// The logits that follow one token.
Results next_token(Array x, const Array& head, std::span<const Array> layers) {
  for (auto w = layers; !w.empty(); w = w.subspan(Layer::kArrays)) {
    x = decode(x, {w[0], w[1], w[2], w[3], w[4], w[5]});
  }
  return {np::matmul(rms_norm(x), head)};
}

}  // namespace

std::vector<Program> product_programs() {
  return {program("kmeans", clusters, kmeans),
          with_state(4, program("mlp_step", perceptron, mlp_step)),
          program("next_token", language_model, next_token)};
}

}  // namespace weft::benchmarks
