#include "weft/graph/autodiff.h"

#include "weft/array/core/apply.h"
#include "weft/array/core/trace.h"
#include "weft/array/prim.h"
#include "weft/graph/rules/reverse.h"

namespace weft::detail {

Derivation::Derivation(const char* function)
    : function_(function), trace_(std::make_shared<Trace>()) {}

Derivation::~Derivation() {
  if (trace_->open()) trace_->close();
}

Array Derivation::track_leaf(const Array& leaf) {
  const OpScope scope(function_);
  if (!is_float(leaf.dtype())) {
    throw DTypeError(
        message("can only differentiate with respect to floats, got {}; convert it with astype",
                leaf.dtype()));
  }
  return inputs_.emplace_back(start_tracking(node_of(leaf), trace_));
}

std::vector<Array> Derivation::gradients(const Array& result) {
  const OpScope scope(function_);
  if (result.ndim() != 0) {
    throw ShapeError(message("the function must return a scalar, got shape {}", result.shape()));
  }
  if (!is_float(result.dtype())) {
    throw DTypeError(message("the function must return a float, got {}", result.dtype()));
  }
  const Array seed = prim::constant(1, result.dtype(), result.device());
  return pull_back(trace_->close(), inputs_, {&result, 1}, {&seed, 1});
}

}  // namespace weft::detail
