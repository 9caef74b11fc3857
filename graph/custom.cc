#include "weft/graph/custom.h"

#include <optional>

#include "weft/array/prim.h"

namespace weft::detail {

Array stop_gradient_of(const Array& leaf) {
  const OpScope scope("stop_gradient");
  return prim::stop_gradient(leaf);
}

std::vector<Array> attach_backward(std::vector<Array> results, std::span<const Array> inputs,
                                   std::span<const Array> residuals, LeafBackward backward) {
  const OpScope scope("custom_vjp");
  // Results that are not floats have no derivative, and a cotangent of zeros.
  std::vector<Array> floats;
  std::vector<std::optional<Array>> fixed;
  for (const Array& result : results) {
    if (is_float(result.dtype())) floats.push_back(result);
    fixed.push_back(is_float(result.dtype())
                        ? std::nullopt
                        : std::optional(zeros(result.shape(), result.dtype())));
  }

  const auto checked = [fixed, backward = std::move(backward)](const prim::Reversal& reversal) {
    std::vector<Array> cotangents;
    cotangents.reserve(fixed.size());
    for (auto next = reversal.cotangents.begin(); const std::optional<Array>& zeros : fixed) {
      cotangents.push_back(zeros ? *zeros : *next++);
    }
    std::vector<Array> parts;
    {
      const OpScope::Suspension callback;
      parts = backward(reversal.saved, cotangents);
    }
    if (parts.size() != reversal.inputs.size()) {
      throw ValueError(message(
          "backward must return {} arrays, one for each among the arguments, but returned {}",
          reversal.inputs.size(), parts.size()));
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      if (is_float(reversal.inputs[i].dtype()) && parts[i].shape() != reversal.inputs[i].shape()) {
        throw ShapeError(message("backward returned shape {} for an argument of shape {}",
                                 parts[i].shape(), reversal.inputs[i].shape()));
      }
    }
    return parts;
  };

  const std::vector<Array> attached = prim::with_derivative(floats, inputs, checked, residuals);
  for (auto next = attached.begin(); Array& result : results) {
    if (is_float(result.dtype())) result = *next++;
  }
  return results;
}

}  // namespace weft::detail
