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
    anywhere.push_back(is_float(like.dtype()) ? Array(start_tracking(node_of(zeros), trace.trace()))
                                              : zeros);
  }
  const Leaves images = linear(anywhere);
  Tape tape = trace.close();
  if (!is_linear(tape, anywhere, images)) throw TraceError(if_not_linear);
  return pull_back(std::move(tape), anywhere, images, changes, Sweep::kTransposed);
}

// `is_batched` is about the rule's inputs, and then what it saved.
prim::Backward for_each_example(const prim::Backward& backward,
                                const std::vector<bool>& is_batched) {
  return [=](const prim::Reversal& reversal) {
    Batches operands = as_batches(joined({reversal.inputs, reversal.saved}), is_batched);
    for (const Array& each : joined({reversal.results, reversal.cotangents}))
      operands.push_back({each, true});
    const auto for_one = [&](LeafSpan rest) {
      const LeafSpan inputs = take(rest, reversal.inputs.size());
      const LeafSpan saved = take(rest, reversal.saved.size());
      const LeafSpan results = take(rest, reversal.results.size());
      return backward({inputs, saved, results, rest});
    };
    const int64_t size = reversal.results[0].shape(0);
    Leaves parts = stacked(map_examples(for_one, operands, size), size);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!is_batched[i]) parts[i] = prim::reduce(Reduction::kSum, parts[i], {0});
    }
    return parts;
  };
}

prim::Forward for_each_example(const prim::Forward& forward, std::vector<bool> is_batched,
                               int64_t size) {
  return [=](LeafSpan inputs, LeafSpan saved, LeafSpan tangents) {
    Batches operands = as_batches(joined({inputs, saved}), is_batched);
    for (const Batch& tangent : as_batches(tangents, is_batched)) operands.push_back(tangent);
    const auto for_one = [&](LeafSpan rest) {
      const LeafSpan its_inputs = take(rest, inputs.size());
      const LeafSpan its_saved = take(rest, saved.size());
      return forward(its_inputs, its_saved, rest);
    };
    return stacked(map_examples(for_one, operands, size), size);
  };
}

}  // namespace

void pull_back(const CustomRule& custom, const Backflow& flow) {
  const DerivativeRule& rule = *custom.rule;
  Leaves cotangents;
  for (CotangentSum* sum : flow.sums) cotangents.push_back(sum->value());
  const prim::Reversal reversal = rule.reversal(flow.operands, flow.results, cotangents);
  const auto forward = [&](LeafSpan tangents) {
    return rule.rules.forward(reversal.inputs, reversal.saved, tangents);
  };
  const Leaves parts =
      rule.rules.backward
          ? rule.rules.backward(reversal)
          : transposed(forward, reversal.inputs, cotangents,
                       "reverse mode needs the rule of a custom_jvp to be linear in its tangents, "
                       "but this one compares a tangent or applies a nonlinear function to it; "
                       "use jvp");
  for (int i = 0; i < rule.inputs; ++i) {
    if (CotangentSum* target = flow.targets[rule.results + i]) target->add(Cotangent(parts[i]));
  }
}

Tangents push_forward(const CustomRule& custom, LeafSpan operands, LeafSpan results,
                      const Tangents& tangents) {
  const DerivativeRule& rule = *custom.rule;
  const auto of_inputs = std::span(tangents).subspan(rule.results, rule.inputs);
  if (std::ranges::all_of(of_inputs, &Tangent::is_zero)) return Tangents(results.size());
  const prim::Reversal at = rule.reversal(operands, results, {});
  Leaves changes;
  for (int i = 0; i < rule.inputs; ++i) {
    changes.push_back(of_inputs[i].is_zero() ? zeros_like(at.inputs[i])
                                             : of_inputs[i].get().value());
  }
  const auto backward = [&](LeafSpan cotangents) {
    Leaves parts = rule.rules.backward(rule.reversal(operands, results, cotangents));
    // Only the cotangents of what has a tangent count.
    for (int i = 0; i < rule.inputs; ++i) {
      if (of_inputs[i].is_zero()) parts[i] = changes[i];
    }
    return parts;
  };
  const Leaves pushed =
      rule.rules.forward
          ? rule.rules.forward(at.inputs, at.saved, changes)
          : transposed(
                backward, results, changes,
                "forward mode needs the backward function of a custom_vjp to be linear in its "
                "cotangent, but this one compares the cotangent or applies a nonlinear function to "
                "it; use grad or vjp");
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
  const prim::Rules for_all =
      rules.backward ? prim::Rules{for_each_example(rules.backward, is_batched)}
                     : prim::Rules{nullptr, for_each_example(rules.forward, is_batched, size)};
  return all_batched(prim::with_rules(stacked(operands.first(results), size),
                                      arrays_of(others.first(inputs)), for_all,
                                      arrays_of(others.subspan(inputs)), author));
}

}  // namespace weft::detail
