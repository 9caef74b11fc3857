// Causal attention and a transformer block, and their gradients.

#include <span>

#include "weft/graph/grad.h"
#include "weft/graph/nn/nn.h"
#include "weft/ops/manipulation/transpose.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/benchmarks/programs/program.h"
#include "weft/tests/benchmarks/programs/weights.h"

namespace weft::benchmarks {
namespace {

Inputs heads(Generator& rng, int64_t batch, int64_t count, int64_t tokens, int64_t width) {
  const Shape shape = {batch, count, tokens, width};
  return {rng.normal(shape), rng.normal(shape), rng.normal(shape)};
}

Array attend(const Array& q, const Array& k, const Array& v) {
  return nn::attention(q, k, v, {.causal = true});
}

Results attention(const Array& q, const Array& k, const Array& v) { return {attend(q, k, v)}; }

Results attention_gradient(const Array& q, const Array& k, const Array& v) {
  const auto loss = [](const std::vector<Array>& x) {
    return np::sum(np::square(attend(x[0], x[1], x[2])));
  };
  return np::grad(loss)(std::vector{q, k, v});
}

Inputs tokens_and_weights(Generator& rng, int64_t batch, int64_t tokens, int64_t width) {
  return {rng.normal({batch, tokens, width}), dense_weights(rng, width, 3 * width),
          dense_weights(rng, width, width), dense_weights(rng, width, 4 * width),
          dense_weights(rng, 4 * width, width)};
}

Array layer_norm(const Array& x) { return nn::layer_norm(x, x.shape(-1)); }

Array block(Array x, std::span<const Array> w) {
  const Shape by_head = {x.shape(0), x.shape(1), 3, -1, kHeadWidth};
  const Array qkv =
      np::transpose(np::matmul(layer_norm(x), w[0]).reshape(by_head), {2, 0, 3, 1, 4});
  const Array mixed = np::swapaxes(attend(qkv(0), qkv(1), qkv(2)), 1, 2).reshape(x.shape());
  x = x + np::matmul(mixed, w[1]);
  return x + np::matmul(nn::gelu(np::matmul(layer_norm(x), w[2]), {.approximate = "tanh"}), w[3]);
}

Results transformer(const Array& x, std::span<const Array> weights) { return {block(x, weights)}; }

Results transformer_gradient(const Array& x, std::span<const Array> weights) {
  const auto loss = [&](const std::vector<Array>& w) { return np::sum(np::square(block(x, w))); };
  return np::grad(loss)(std::vector(weights.begin(), weights.end()));
}

}  // namespace

std::vector<Program> attention_programs() {
  return {program("attention", heads, attention),
          program("attention_gradient", heads, attention_gradient),
          program("transformer", tokens_and_weights, transformer),
          program("transformer_gradient", tokens_and_weights, transformer_gradient)};
}

}  // namespace weft::benchmarks
