#include "weft/graph/nn/layers.h"

#include "weft/array/prim.h"
#include "weft/graph/nn/activations.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/generation/random.h"

namespace weft::nn {

using namespace detail;

Dense::Dense(Int in_features, Int out_features, const Options& options) {
  const OpScope scope("Dense");
  const Shape shape = {at_least(0, "out_features", out_features),
                       at_least(0, "in_features", in_features)};
  weight_ = &parameter("weight", initial_weights(shape, in_features));
  if (options.bias) bias_ = &parameter("bias", initial_weights({out_features}, in_features));
}

Array Dense::construct(const Array& x) const {
  const CallScope scope("Dense", x, *weight_, if_present(bias_));
  return dense(for_product(x), for_product(*weight_),
               bias_ != nullptr ? OptionalArray(for_product(*bias_)) : none);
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
  check_probability(p);
}

Array Dropout::construct(const Array& x) const {
  if (!training() || p_ == 0) return x;
  const CallScope scope("Dropout", x, Attribute("p", p_));
  return dropout(x, p_);
}

Sequential& Sequential::then(std::function<Array(const Array&)> function) {
  steps_.push_back(std::move(function));
  forget_plans();
  return *this;
}

Array Sequential::construct(const Array& x) const {
  Array y = x;
  for (const auto& step : steps_) y = step(y);
  return y;
}

}  // namespace weft::nn
