#pragma once

#include "weft/array/array.h"

// More activations and losses. As in functions.h, values and gradients stay finite wherever the
// exact ones are, and integers become the default float.
namespace weft::nn {

// `x * sigmoid(x)`.
Array silu(const ArrayLike& x);

// `log(sigmoid(x))`, also where that underflows.
Array log_sigmoid(const ArrayLike& x);

// `log(1 + exp(beta * x)) / beta`, a smooth `relu`.
Array softplus(const ArrayLike& x, double beta = 1);

// `x` where it is positive, and else `negative_slope * x`.
Array leaky_relu(const ArrayLike& x, double negative_slope = 0.01);

// `x` where it is positive, and else `alpha * (exp(x) - 1)`.
Array elu(const ArrayLike& x, double alpha = 1);

// Zeroes each element with probability `p` and divides the rest by `1 - p`, if `training`. It draws
// from the generator that `random::seed` restarts.
Array dropout(const ArrayLike& x, double p = 0.5, bool training = true);

struct BinaryCrossEntropyOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike weight = 1;      // Of each loss. Both broadcast to the input.
  ArrayLike pos_weight = 1;  // Of the positive examples.
};

// The mean cross-entropy between `sigmoid(input)` and the probabilities `target`, of one shape.
Array binary_cross_entropy_with_logits(const ArrayLike& input, const ArrayLike& target,
                                       const BinaryCrossEntropyOptions& options = {});

// The mean of half the squared difference, which past `delta` goes on as a straight line. The
// shapes must be equal.
Array huber_loss(const ArrayLike& input, const ArrayLike& target, double delta = 1);

}  // namespace weft::nn
