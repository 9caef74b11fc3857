#include "weft/graph/rules/custom_rule.h"

#include <algorithm>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/linearity.h"
#include "weft/graph/rules/linearize.h"

namespace weft::detail {
namespace {

// A linear map's derivative is the same everywhere, so pulling `changes` back through it at zero
// applies its transpose. It takes arrays like `domain`. Those that are no floats get zeros.
Leaves transposed(const LeafFunction& linear, LeafSpan domain, LeafSpan changes,
                  const char* if_not_linear) {
  ScopedTrace trace(Trace::Kind::kReverse);
  Leaves anywhere;
  for (const Array& like : domain) {
    const Array zeros = zeros_like(like);
    anywhere.push_back(
        is_inexact(like.dtype()) ? Array(start_tracking(node_of(zeros), trace.trace())) : zeros);
  }
  const Leaves images = linear(anywhere);
  Tape tape = trace.close();
  if (!is_linear(tape, anywhere, images)) throw TraceError(if_not_linear);
  return pull_back(std::move(tape), anywhere, images, changes, Sweep::kTransposed);
}

// `is_batched` is about the rule's inputs, and then what it saved.
prim::Backward for_each_example(const prim::Backward& backward,
                                const std::vector<bool>& is_batched) {
  if (!backward) return nullptr;
  return [=](const prim::Reversal& reversal) {
    Batches operands = as_batches(joined({reversal.inputs, reversal.saved}), is_batched);
    for (const Array& each : joined({reversal.results, reversal.cotangents}))
      operands.push_back({each, true});
    const auto for_one = [&](LeafSpan rest) {
      const LeafSpan inputs = take(rest, reversal.inputs.size());
      const LeafSpan saved = take(rest, reversal.saved.size());
      const LeafSpan results = take(rest, reversal.results.size());
      return backward({inputs, saved, results, rest, reversal.wanted});
    };
    const int64_t size = reversal.results[0].shape(0);
    Leaves parts = stacked(map_examples(for_one, operands, size), size);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!is_batched[i]) parts[i] = prim::reduce(Reduction::kSum, parts[i], {0});
    }
    return parts;
  };
}

prim::Forward for_each_example(const prim::Forward& forward, const std::vector<bool>& is_batched,
                               int64_t size) {
  if (!forward) return nullptr;
  return [=](const prim::Perturbation& given) {
    Batches operands = as_batches(joined({given.inputs, given.saved}), is_batched);
    for (const Batch& tangent : as_batches(given.tangents, is_batched)) operands.push_back(tangent);
    const auto for_one = [&](LeafSpan rest) {
      const LeafSpan inputs = take(rest, given.inputs.size());
      const LeafSpan saved = take(rest, given.saved.size());
      return forward({inputs, saved, rest, given.wanted});
    };
    return stacked(map_examples(for_one, operands, size), size);
  };
}

}  // namespace

void pull_back(const CustomRule& custom, const Backflow& flow) {
  const DerivativeRule& rule = *custom.rule;
  const auto targets = flow.targets.subspan(rule.results, rule.inputs);
  std::vector<bool> wanted;
  for (const CotangentSum* target : targets) wanted.push_back(target != nullptr);
  if (std::ranges::count(wanted, true) == 0) return;
  const LeafSpan inputs = rule.inputs_among(flow.operands);
  const LeafSpan saved = rule.saved_among(flow.operands);
  Leaves cotangents;
  for (CotangentSum* sum : flow.sums) cotangents.push_back(sum->value());
  const auto forward = [&](LeafSpan tangents) {
    return rule.rules.forward({inputs, saved, tangents, wanted});
  };
  const Leaves parts =
      rule.rules.backward
          ? rule.rules.backward({inputs, saved, flow.results, cotangents, wanted})
          : transposed(forward, inputs, cotangents,
                       "reverse mode needs the rule of a custom_jvp to be linear in its tangents, "
                       "but this one compares a tangent or applies a nonlinear function to it; "
                       "use jvp");
  for (int i = 0; i < rule.inputs; ++i) {
    if (wanted[i]) targets[i]->add(Cotangent(parts[i]));
  }
}

Tangents push_forward(const CustomRule& custom, LeafSpan operands, LeafSpan results,
                      const Tangents& tangents) {
  const DerivativeRule& rule = *custom.rule;
  const auto of_inputs = std::span(tangents).subspan(rule.results, rule.inputs);
  if (std::ranges::all_of(of_inputs, &Tangent::is_zero)) return Tangents(results.size());
  const LeafSpan inputs = rule.inputs_among(operands);
  const LeafSpan saved = rule.saved_among(operands);
  std::vector<bool> wanted;
  Leaves changes;
  for (int i = 0; i < rule.inputs; ++i) {
    wanted.push_back(!of_inputs[i].is_zero());
    changes.push_back(wanted[i] ? of_inputs[i].get().value() : zeros_like(inputs[i]));
  }
  const auto backward = [&](LeafSpan cotangents) {
    Leaves parts = rule.rules.backward({inputs, saved, results, cotangents, wanted});
    for (int i = 0; i < rule.inputs; ++i) {
      if (!wanted[i]) parts[i] = changes[i];
    }
    return parts;
  };
  const Leaves pushed =
      rule.rules.forward
          ? rule.rules.forward({inputs, saved, changes, wanted})
          : transposed(backward, results, changes,
                       "forward mode needs the backward function of a custom_vjp to be linear in "
                       "its cotangent, but this one compares the cotangent or applies a nonlinear "
                       "function to it; use grad or vjp");
  Tangents all;
  for (size_t i = 0; i < results.size(); ++i)
    all.push_back({prim::cast(pushed[i], results[i].dtype())});
  return all;
}

Batches batch(const CustomRule& custom, std::span<const Batch> operands, int64_t size) {
  if (!custom.rule) return {{prim::stop_gradient(with_batch(operands[0], size)), true}};
  const auto& [rules, results, inputs, author] = *custom.rule;
  const std::span<const Batch> others = operands.subspan(results);
  const std::vector<bool> is_batched = which_are_batched(others);
  const prim::Rules for_all = {for_each_example(rules.backward, is_batched),
                               for_each_example(rules.forward, is_batched, size)};
  return all_batched(prim::with_rules(stacked(operands.first(results), size),
                                      arrays_of(others.first(inputs)), for_all,
                                      arrays_of(others.subspan(inputs)), author));
}

}  // namespace weft::detail
