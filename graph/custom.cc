#include "weft/graph/custom.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/recomputation.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {
namespace {

// A rule that is itself differentiated must do the same for every change that it is given. A loop
// that runs until its residual is small does not: at a change of zero it never starts, and so seems
// to have a derivative of zero. It gets placeholders, which it cannot read, as a batch of one.
Leaves run_rule(const LeafFunction& rule, LeafSpan changes, const char* explanation) {
  const auto as_callback = [&](LeafSpan given) {
    const OpScope::Suspension callback;
    return rule(given);
  };
  const auto is_followed = [](const Array& change) { return is_differentiated(*node_of(change)); };
  if (std::ranges::none_of(changes, is_followed)) return as_callback(changes);
  Leaves batches;
  for (const Array& change : changes) batches.push_back(prim::insert_axis(change, 0));
  const auto explaining = [&](LeafSpan placeholders) {
    try {
      return as_callback(placeholders);
    } catch (const TraceError& error) {
      throw TraceError(message("{} is traced as by vmap: {}", explanation, error.what()));
    }
  };
  Leaves parts = map_over_first_axis(explaining, batches, 1);
  for (Array& part : parts) part = prim::drop_axes(part, {0});
  return parts;
}

Leaves floats_among(LeafSpan arrays, std::span<const ArrayType> types) {
  Leaves floats;
  for (size_t i = 0; i < types.size(); ++i) {
    if (is_inexact(types[i].dtype)) floats.push_back(arrays[i]);
  }
  return floats;
}

// If the function captured a float that a transform follows: its `results` again, with a derivative
// by what it captured, and none by its `arguments`. It was given `passed` for those.
std::optional<Leaves> through_captures(const Tape& recorded, LeafSpan arguments, LeafSpan passed,
                                       LeafSpan results) {
  const auto inputs = prim::nodes_of(passed);
  const auto outputs = prim::nodes_of(results);
  const Tape tape = needed_for(recorded, outputs, inputs);
  std::unordered_set<const Node*> own(inputs.begin(), inputs.end());
  const auto is_captured = [&](const Node* node) {
    return is_inexact(node->dtype) && node->tracked() && !own.contains(node);
  };
  bool captures = false;
  for (const TapeEntry& entry : tape) {
    captures |= std::ranges::any_of(entry.recipe->operands(), is_captured);
    for (const NodeRef& result : entry.results) own.insert(result.get());
  }
  if (!captures && std::ranges::none_of(outputs, is_captured)) return std::nullopt;

  std::vector<NodeRef> lifted;
  const auto closure =
      std::make_shared<const Closure>(close_over(tape, inputs, outputs, Lifting::kTracked, lifted));
  const auto again = [closure, count = lifted.size()](LeafSpan rest) {
    const LeafSpan captured = take(rest, count);
    return outputs_of(*closure, replay(*closure, joined({rest, captured}), apply_silently));
  };
  return prim::with_rules(results, prim::arrays_of(lifted), by_running_again(again), arguments,
                          prim::Author::kWeft);
}

void check_shapes(LeafSpan returned, std::span<const ArrayType> expected, const char* rule,
                  const char* each) {
  if (returned.size() != expected.size()) {
    throw ValueError(
        message("{} must return {} arrays, one for each among the {}s, but returned {}", rule,
                expected.size(), each, returned.size()));
  }
  for (size_t i = 0; i < returned.size(); ++i) {
    if (is_inexact(expected[i].dtype) && returned[i].shape() != expected[i].shape) {
      throw ShapeError(message("{} returned shape {} for {} {} of shape {}", rule,
                               returned[i].shape(), each[0] == 'a' ? "an" : "a", each,
                               expected[i].shape));
    }
  }
}

}  // namespace

Array stop_gradient_of(const Array& leaf) {
  const OpScope scope("stop_gradient");
  return prim::detach(prim::stop_gradient(leaf));
}

CustomCall::CustomCall(const char* function, std::vector<Array> arguments)
    : function_(function), arguments_(std::move(arguments)), passed_(arguments_) {
  if (std::ranges::none_of(arguments_, is_tracked)) return;
  const OpScope scope(function_);
  trace_ = std::make_unique<ScopedTrace>(Trace::Kind::kRecording);
  for (Array& argument : passed_) {
    const bool is_weak = node_of(argument)->weak;
    argument = Array(start_tracking(node_of(argument), trace_->trace()));
    node_of(argument)->weak = is_weak;
  }
}

CustomCall::~CustomCall() = default;

// A rule's inputs are the arguments. If the function captured anything, its results follow them,
// and hand on their changes as they are.
std::vector<Array> CustomCall::with_backward(std::vector<Array> results,
                                             std::span<const Array> residuals,
                                             LeafBackward backward) {
  const auto checked = [types = types_of(results), expected = types_of(arguments_),
                        backward = std::move(backward)](const prim::Reversal& reversal) {
    const auto on_floats = [&](LeafSpan floats) {
      Leaves cotangents;
      for (const ArrayType& type : types)
        cotangents.push_back(is_inexact(type.dtype) ? take(floats, 1)[0] : filled(type, 0));
      return backward(reversal.saved, cotangents);
    };
    Leaves parts =
        run_rule(on_floats, reversal.cotangents, "in forward mode and at higher orders, backward");
    check_shapes(parts, expected, "backward", "argument");
    if (reversal.inputs.size() > expected.size()) append(parts, reversal.cotangents);
    return parts;
  };
  return attach(std::move(results), residuals, {checked});
}

std::vector<Array> CustomCall::with_jvp(std::vector<Array> results, LeafJvp jvp) {
  const auto checked = [types = types_of(results), count = arguments_.size(),
                        jvp = std::move(jvp)](const prim::Perturbation& given) {
    const auto at_arguments = [&](LeafSpan changes) {
      return jvp(given.inputs.first(count), changes);
    };
    LeafSpan tangents = given.tangents;
    const Leaves returned = run_rule(at_arguments, take(tangents, count),
                                     "in reverse mode and at higher orders, the rule");
    check_shapes(returned, types, "the rule", "result");
    Leaves floats = floats_among(returned, types);
    for (size_t i = 0; i < tangents.size(); ++i) floats[i] = floats[i] + tangents[i];
    return floats;
  };
  return attach(std::move(results), {}, {nullptr, checked});
}

std::vector<Array> CustomCall::attach(std::vector<Array> results, std::span<const Array> residuals,
                                      prim::Rules rules) {
  if (!trace_) return results;
  const OpScope scope(function_);
  Leaves floats = floats_among(results, types_of(results));
  Leaves inputs = arguments_;
  if (const auto again = through_captures(trace_->close(), arguments_, passed_, floats))
    append(inputs, floats = *again);
  const Leaves attached =
      prim::with_rules(floats, inputs, std::move(rules), residuals, prim::Author::kUser);
  for (auto next = attached.begin(); Array& result : results) {
    if (is_inexact(result.dtype())) result = *next++;
  }
  return results;
}

}  // namespace weft::detail
