#pragma once

#include <cstdint>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"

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

struct LayerNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  double eps = 1e-5;               // Added to the variance.
  bool elementwise_affine = true;  // Whether there are any parameters.
  bool bias = true;
};

// Gives the last axes, which have `normalized_shape`, a mean of zero and a variance of one. Then it
// multiplies by "weight" and adds "bias", which have that shape and start as ones and zeros.
class LayerNorm : public Cell<LayerNorm> {
 public:
  using Options = LayerNormOptions;
  explicit LayerNorm(const Ints& normalized_shape, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  Shape shape_;
  double eps_;
  const Array* weight_ = nullptr;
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

}  // namespace weft::nn
