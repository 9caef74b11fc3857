#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Activations and losses. Values and gradients stay finite wherever the exact ones are. Except in
// `relu`, integers become the default float.
namespace weft::nn {

// `x` where it is positive or NaN, and else zero. The gradient at zero is zero.
Array relu(const ArrayLike& x);

struct GeluOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::string_view approximate = "none";  // Or "tanh".
};

// `x` times the standard normal distribution function at `x`.
Array gelu(const ArrayLike& x, const GeluOptions& options);

// 1 / (1 + exp(-x)).
Array sigmoid(const ArrayLike& x);

// `exp(x)`, scaled to sum to one along `axis`.
Array softmax(const ArrayLike& x, const Axes& axis = -1);

// The logarithm of `softmax`, also where that underflows.
Array log_softmax(const ArrayLike& x, const Axes& axis = -1);

struct LogsumexpOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool keepdims = false;
};

// `log(sum(exp(x), axis))`, without overflow.
Array logsumexp(const ArrayLike& x, const Axes& axis = -1, const LogsumexpOptions& options = {});

// Adds a last axis of `num_classes`, with a one at each index and zeros elsewhere, of the default
// float dtype unless one is given. An index outside [0, num_classes) is an IndexError.
Array one_hot(const ArrayLike& indices, Int num_classes, std::optional<DType> dtype = none);

// The mean squared difference. The shapes must be equal: broadcasting here is usually a mistake.
Array mse_loss(const ArrayLike& input, const ArrayLike& target);

struct CrossEntropyOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> ignore_index = none;  // Examples of this class are left out of the mean.
  double label_smoothing = 0;              // This share of each label is spread over all classes.
};

// The batch mean of `-sum(labels * log_softmax(logits))` over the last axis, which counts the
// classes. `labels` are class indices, without that axis, or one-hot rows or probabilities, with
// it. A row need not sum to one, and a row of zeros adds nothing.
Array softmax_cross_entropy(const ArrayLike& logits, const ArrayLike& labels,
                            const CrossEntropyOptions& options);

}  // namespace weft::nn

// The overloads that leave out arguments.
#include "weft/graph/nn/generated/functions.inc"  // IWYU pragma: export
