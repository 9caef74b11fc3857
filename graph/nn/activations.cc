#include "weft/graph/nn/activations.h"

#include "weft/array/prim.h"
#include "weft/graph/nn/functions.h"
#include "weft/graph/nn/generated/scopes.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/generation/random.h"

namespace weft::nn {
namespace {

using namespace detail;
using enum ScalarOp;
using prim::map;
using prim::select;

// log(1 + exp(x)). Not by `absolute` and `maximum`, whose slopes at zero would not add up.
Array log1p_exp(const Array& x) {
  const Array negative = x < 0;
  return select(negative, 0, x) + map(kLog1p, map(kExp, select(negative, x, -x)));
}

}  // namespace

Array silu(const ArrayLike& x) {
  const auto scope = scope_of::silu(x);
  const Widened wide(x);
  return wide.narrow(map(kMulZero, sigmoid(*wide), *wide));
}

Array log_sigmoid(const ArrayLike& x) {
  const auto scope = scope_of::log_sigmoid(x);
  const Widened wide(x);
  return wide.narrow(-log1p_exp(-*wide));
}

Array softplus(const ArrayLike& x, double beta) {
  const auto scope = scope_of::softplus(x, beta);
  if (!(beta > 0)) throw ValueError(message("beta must be positive, got {}", beta));
  const Widened wide(x);
  return wide.narrow(log1p_exp(*wide * beta) / beta);
}

Array leaky_relu(const ArrayLike& x, double negative_slope) {
  const auto scope = scope_of::leaky_relu(x, negative_slope);
  const Widened wide(x);
  return wide.narrow(select(*wide > 0, *wide, *wide * negative_slope));
}

Array elu(const ArrayLike& x, double alpha) {
  const auto scope = scope_of::elu(x, alpha);
  const Widened wide(x);
  return wide.narrow(select(*wide > 0, *wide, alpha * map(kExpm1, *wide)));
}

Array dropout(const ArrayLike& x, double p, bool training) {
  const auto scope = scope_of::dropout(x, p, training);
  check_probability(p);
  const Array values = x.array();
  if (!training || p == 0) return prim::detach(values);
  const Array kept = rand(values.shape(), float32).to(values.device()) >= p;
  return select(kept, values * (1 / (1 - p)), 0);
}

Array binary_cross_entropy_with_logits(const ArrayLike& input, const ArrayLike& target,
                                       const BinaryCrossEntropyOptions& options) {
  const auto scope = scope_of::binary_cross_entropy_with_logits(input, target, options);
  const Widened logits(input);
  const Array wanted = target_for(*logits, target);
  const auto for_each = [&](const ArrayLike& weight) {
    return prim::broadcast(weight.array(logits->dtype()), logits->shape());
  };
  const Array losses = map(kMulZero, for_each(options.pos_weight) * wanted, log1p_exp(-*logits)) +
                       map(kMulZero, 1 - wanted, log1p_exp(*logits));
  return logits.narrow(mean_along(for_each(options.weight) * losses, axes_from(0, losses)));
}

Array huber_loss(const ArrayLike& input, const ArrayLike& target, double delta) {
  const auto scope = scope_of::huber_loss(input, target, delta);
  if (!(delta > 0)) throw ValueError(message("delta must be positive, got {}", delta));
  const Widened predicted(input);
  const Array error = *predicted - target_for(*predicted, target);
  const Array size = map(kAbsolute, error);
  const Array losses = select(size < delta, 0.5 * error * error, delta * (size - 0.5 * delta));
  return predicted.narrow(mean_along(losses, axes_from(0, losses)));
}

}  // namespace weft::nn
