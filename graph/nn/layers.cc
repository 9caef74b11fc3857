#include "weft/graph/nn/layers.h"

#include "weft/array/prim.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/generation/random.h"

namespace weft::nn {

using namespace detail;

namespace {

// The number of axes before `trailing`, with which the shape of `x` must end.
int leading_axes(const Array& x, const Shape& trailing) {
  const int leading = x.ndim() - trailing.size();
  if (leading < 0 || sub_shape(x.shape(), leading, x.ndim()) != trailing) {
    throw ShapeError(message("the input's shape must end in {}, got {}", trailing, x.shape()));
  }
  return leading;
}

// Each series less its first element, which a normalisation does not see. Otherwise the rounding
// error of a mean that is far from zero could be as large as the spread.
Array less_first(const Array& x, const Dims& axes) {
  if (x.size() == 0) return x;
  Array first = prim::stop_gradient(x);
  for (const int64_t axis : axes) first = prim::slice_axis(first, static_cast<int>(axis), 0, 1);
  return x - first;
}

// `x`, but a series so large that its sum of squares might overflow is scaled down. It stays so
// large that epsilon does not count, and so is normalised alike. This is faster than float64.
Array within_safe_range(const Array& x, const Dims& axes) {
  constexpr double kLargest = 0x1p40;
  if (x.size() == 0) return x;
  const Array magnitudes = prim::map(ScalarOp::kAbsolute, prim::stop_gradient(x));
  const Array peak = prim::reduce(Reduction::kMax, magnitudes, axes, /*keepdims=*/true);
  return x * prim::map(ScalarOp::kMinimum, kLargest / peak, 1);
}

}  // namespace

Dense::Dense(Int in_features, Int out_features, const Options& options) {
  const OpScope scope("Dense");
  const Shape shape = {at_least(0, "out_features", out_features),
                       at_least(0, "in_features", in_features)};
  weight_ = &parameter("weight", initial_weights(shape, in_features));
  if (options.bias) bias_ = &parameter("bias", initial_weights({out_features}, in_features));
}

Array Dense::construct(const Array& x) const {
  const CallScope scope("Dense", x, *weight_, if_present(bias_));
  const Shape& weights = weight_->shape();
  Shape shape = sub_shape(x.shape(), 0, leading_axes(x, {weights[1]}));
  const Array rows = prim::reshape(x, {element_count(shape), weights[1]});
  // This way round, the weight's gradient has the weight's layout, which the optimizer reads
  // fastest.
  const Array product = prim::matmul(*weight_, rows.T()).T();
  shape.push_back(weights[0]);
  return prim::reshape(bias_ != nullptr ? product + *bias_ : product, shape);
}

LayerNorm::LayerNorm(const Ints& normalized_shape, const Options& options)
    : shape_(normalized_shape.values()), eps_(options.eps) {
  const OpScope scope("LayerNorm");
  in_range(0, inf, "eps", eps_);
  if (!options.elementwise_affine) return;
  weight_ = &parameter("weight", ones(shape_));
  if (options.bias) bias_ = &parameter("bias", zeros(shape_));
}

Array LayerNorm::construct(const Array& x) const {
  const CallScope scope("LayerNorm", x, if_present(weight_), if_present(bias_));
  const Widened wide(x);
  const Dims axes = axes_from(leading_axes(x, shape_), x);
  const auto mean_of = [&](const Array& terms) {
    return prim::reduce(Reduction::kSum, terms, axes, /*keepdims=*/true) / element_count(shape_);
  };
  const Array values = within_safe_range(less_first(*wide, axes), axes);
  const Array centered = values - mean_of(values);
  const Array variance = mean_of(centered * centered);
  Array y = centered * (1 / prim::map(ScalarOp::kSqrt, variance + eps_));
  if (weight_ != nullptr) y = y * *weight_;
  if (bias_ != nullptr) y = y + *bias_;
  return wide.narrow(y);
}

Embedding::Embedding(Int num_embeddings, Int embedding_dim) {
  const OpScope scope("Embedding");
  const Shape shape = {at_least(1, "num_embeddings", num_embeddings),
                       at_least(0, "embedding_dim", embedding_dim)};
  weight_ = &parameter("weight", contiguous(randn(shape)));
}

Array Embedding::construct(const Array& indices) const {
  const CallScope scope("Embedding", indices, *weight_);
  const Array rows = checked_indices(indices, weight_->shape(0));
  return prim::gather(*weight_, {&rows, 1}, 0);
}

Dropout::Dropout(double p) : p_(p) {
  const OpScope scope("Dropout");
  if (!(p >= 0 && p <= 1)) throw ValueError(message("p must be in [0, 1], got {}", p));
}

Array Dropout::construct(const Array& x) const {
  if (!training() || p_ == 0) return x;
  const CallScope scope("Dropout", x, Attribute("p", p_));
  const Array kept = rand(x.shape(), float32).to(x.device()) >= p_;
  return prim::select(kept, x * (1 / (1 - p_)), 0);
}

}  // namespace weft::nn
