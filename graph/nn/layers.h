#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"
#include "weft/graph/nn/normalization.h"  // IWYU pragma: export

// Parameters have the default float dtype, and are drawn from the generator that `random::seed`
// restarts.
namespace weft::nn {

struct DenseOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool bias = true;
};

// `matmul(x, weight.T()) + bias` along the last axis, as PyTorch's Linear. "weight" has shape
// (out_features, in_features), and "bias" (out_features).
class Dense : public Cell<Dense> {
 public:
  using Options = DenseOptions;
  Dense(Int in_features, Int out_features, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  const Array* weight_;
  const Array* bias_ = nullptr;
};

// Replaces each index with that row of "weight", which has shape (num_embeddings, embedding_dim)
// and starts standard normal. An index outside [0, num_embeddings) is an IndexError.
class Embedding : public Cell<Embedding> {
 public:
  Embedding(Int num_embeddings, Int embedding_dim);

  Array construct(const Array& indices) const;

 private:
  const Array* weight_;
};

// In training mode, zeroes each element with probability `p` and divides the rest by `1 - p`.
// Otherwise it changes nothing.
class Dropout : public Cell<Dropout> {
 public:
  explicit Dropout(double p = 0.5);

  Array construct(const Array& x) const;

 private:
  double p_;
};

// Cells and functions that each take what the one before gives. A cell's name is its position.
//
//   nn::Sequential net;
//   net.then(nn::Dense(64, 128)).then(nn::relu).then(nn::Dense(128, 10));
class Sequential : public Cell<Sequential> {
 public:
  template <class Layer>
    requires std::derived_from<Layer, Cell<Layer>>
  Sequential& then(Layer layer) {
    return then(std::cref(add<Layer>(std::to_string(steps_.size()), std::move(layer))));
  }
  Sequential& then(std::function<Array(const Array&)> function);

  Array construct(const Array& x) const;

 private:
  std::vector<std::function<Array(const Array&)>> steps_;
};

}  // namespace weft::nn
