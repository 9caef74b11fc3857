#include "weft/graph/custom.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/linearize.h"

namespace weft::detail {
namespace {

bool is_differentiated(const Array& x) { return derivatives_through(*node_of(x)) > 0; }

// A backward function that is itself differentiated must do the same for every cotangent. A loop
// that runs until its residual is small does not: at a cotangent of zero it never starts, and so
// seems to have a derivative of zero. It gets placeholders, which it cannot read, as a batch of
// one.
std::vector<Array> run_backward(const LeafFunction& backward, std::span<const Array> cotangents) {
  if (std::ranges::none_of(cotangents, is_differentiated)) return backward(cotangents);
  std::vector<Array> batches;
  for (const Array& cotangent : cotangents) batches.push_back(prim::insert_axis(cotangent, 0));
  const auto explaining = [&](std::span<const Array> placeholders) {
    try {
      return backward(placeholders);
    } catch (const TraceError& error) {
      throw TraceError(message(
          "in forward mode and at higher orders, backward is traced as by vmap: {}", error.what()));
    }
  };
  std::vector<Array> parts = map_over_first_axis(explaining, batches, 1);
  for (Array& part : parts) part = prim::drop_axes(part, {0});
  return parts;
}

// Whether a tracked node is a variable, or an argument of a transform.
bool starts_a_trace(const Node& node) {
  if (!node.recipe) return true;
  return std::ranges::any_of(node.traces, [&](const std::shared_ptr<Trace>& trace) {
    const auto is_in_it = [&](const Node* operand) { return operand->traces.contains(trace); };
    return trace->open() && std::ranges::none_of(node.recipe->operands(), is_in_it);
  });
}

// Those of them from which a derivative could reach `results` without passing through `inputs`.
std::vector<Array> captured_sources(std::span<const Array> results, std::span<const Array> inputs) {
  std::unordered_set<const Node*> seen;
  for (const Array& input : inputs) seen.insert(node_of(input));
  std::vector<Node*> waiting;
  for (const Array& result : results) waiting.push_back(node_of(result));
  std::vector<Array> sources;
  while (!waiting.empty()) {
    Node* node = waiting.back();
    waiting.pop_back();
    if (!is_float(node->dtype) || !node->tracked() || !seen.insert(node).second) continue;
    if (starts_a_trace(*node)) {
      sources.emplace_back(NodeRef::share(node));
      continue;
    }
    const auto* custom = std::get_if<CustomRule>(&node->recipe->primitive());
    if (custom != nullptr && !custom->rule) continue;
    for (Node* operand : node->recipe->operands()) waiting.push_back(operand);
  }
  return sources;
}

// A zero whose derivative by any of `sources` is an error. Whether one will be asked for is not
// known yet: under `vmap`, say, they are only placeholders.
Array guard_against_derivative(std::span<const Array> sources) {
  const Array zero = prim::constant(0, float32, sources[0].device());
  const auto refuse = [](const prim::Reversal&) -> std::vector<Array> {
    throw TraceError(
        "forward captures an array that is being differentiated, and backward has no cotangent for "
        "it; pass it as an argument, or capture its stop_gradient");
  };
  return prim::with_derivative({&zero, 1}, sources, refuse, {}, prim::Author::kUser)[0];
}

}  // namespace

Array stop_gradient_of(const Array& leaf) {
  const OpScope scope("stop_gradient");
  return prim::detach(prim::stop_gradient(leaf));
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

  std::vector<Array> guarded(inputs.begin(), inputs.end());
  if (const std::vector<Array> sources = captured_sources(floats, inputs); !sources.empty()) {
    guarded.push_back(guard_against_derivative(sources));
  }

  const auto checked = [fixed, count = inputs.size(),
                        backward = std::move(backward)](const prim::Reversal& reversal) {
    const auto on_floats = [&](std::span<const Array> given) {
      std::vector<Array> cotangents;
      cotangents.reserve(fixed.size());
      for (auto next = given.begin(); const std::optional<Array>& zeros : fixed) {
        cotangents.push_back(zeros ? *zeros : *next++);
      }
      const OpScope::Suspension callback;
      return backward(reversal.saved, cotangents);
    };
    std::vector<Array> parts = run_backward(on_floats, reversal.cotangents);
    if (parts.size() != count) {
      throw ValueError(message(
          "backward must return {} arrays, one for each among the arguments, but returned {}",
          count, parts.size()));
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      if (is_float(reversal.inputs[i].dtype()) && parts[i].shape() != reversal.inputs[i].shape()) {
        throw ShapeError(message("backward returned shape {} for an argument of shape {}",
                                 parts[i].shape(), reversal.inputs[i].shape()));
      }
    }
    if (reversal.inputs.size() > count) parts.push_back(zeros_like(reversal.inputs.back()));
    return parts;
  };

  const std::vector<Array> attached =
      prim::with_derivative(floats, guarded, checked, residuals, prim::Author::kUser);
  for (auto next = attached.begin(); Array& result : results) {
    if (is_float(result.dtype())) result = *next++;
  }
  return results;
}

}  // namespace weft::detail
