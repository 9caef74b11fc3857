#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/array.h"
#include "weft/graph/nn/cell.h"

// Each function scales groups of elements to a variance of one, then multiplies by `weight` and
// adds `bias`. `eps` is added to the variance. The cells have those two as parameters, which start
// as ones and zeros.
namespace weft::nn {

// A group is the last axes, which have `normalized_shape`. So do the weight and the bias.
Array layer_norm(const ArrayLike& x, const Ints& normalized_shape,
                 const OptionalArray& weight = none, const OptionalArray& bias = none,
                 double eps = 1e-5);

// The same, but the mean is not taken away. By default `eps` is the dtype's, or for half floats
// that of float32.
Array rms_norm(const ArrayLike& x, const Ints& normalized_shape, const OptionalArray& weight = none,
               std::optional<double> eps = none);

// For (batch, channels, ...). The channels of each example form `num_groups` groups. The weight and
// the bias have a value for each channel.
Array group_norm(const ArrayLike& x, Int num_groups, const OptionalArray& weight = none,
                 const OptionalArray& bias = none, double eps = 1e-5);

// For (batch, channels, ...). A group is one channel of all the examples. It is measured by the
// `mean` and `variance` of each channel if they are given, and else by its own.
Array batch_norm(const ArrayLike& x, const OptionalArray& mean = none,
                 const OptionalArray& variance = none, const OptionalArray& weight = none,
                 const OptionalArray& bias = none, double eps = 1e-5);

struct LayerNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  double eps = 1e-5;
  bool elementwise_affine = true;  // Whether there are any parameters.
  bool bias = true;
};

// `layer_norm` with the parameters "weight" and "bias".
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

struct RmsNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<double> eps = none;
  bool elementwise_affine = true;
};

// `rms_norm` with the parameter "weight".
class RmsNorm : public Cell<RmsNorm> {
 public:
  using Options = RmsNormOptions;
  explicit RmsNorm(const Ints& normalized_shape, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  Shape shape_;
  std::optional<double> eps_;
  const Array* weight_ = nullptr;
};

struct GroupNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  double eps = 1e-5;
  bool affine = true;
};

// `group_norm` with the parameters "weight" and "bias".
class GroupNorm : public Cell<GroupNorm> {
 public:
  using Options = GroupNormOptions;
  GroupNorm(Int num_groups, Int num_channels, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  int64_t groups_;
  double eps_;
  const Array* weight_ = nullptr;
  const Array* bias_ = nullptr;
};

struct BatchNormOptions {
  KeywordsOnly _ = KeywordsOnly();
  double eps = 1e-5;
  double momentum = 0.1;  // The share of each batch in the running statistics.
  bool affine = true;
};

// `batch_norm` for any number of axes after the channels. In training mode it uses the batch's
// statistics, and updates the buffers "running_mean", "running_var" and "num_batches_tracked".
// Otherwise it uses those.
class BatchNorm : public Cell<BatchNorm> {
 public:
  using Options = BatchNormOptions;
  explicit BatchNorm(Int num_features, const Options& options = {});

  Array construct(const Array& x) const;

 private:
  Options options_;
  Array& mean_;
  Array& variance_;
  Array& batches_;
  const Array* weight_ = nullptr;
  const Array* bias_ = nullptr;
};

}  // namespace weft::nn
