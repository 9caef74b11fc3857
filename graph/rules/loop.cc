#include "weft/graph/rules/loop.h"

#include <algorithm>
#include <string>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/tracing.h"
#include "weft/array/runtime/updates.h"
#include "weft/graph/rules/guard.h"
#include "weft/graph/rules/loop_parts.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/residuals.h"

namespace weft::detail {
namespace {

// Which arguments of the body are batched in every step: a carry is if it is in any.
std::vector<bool> batched_in_loop(const Loop& loop, std::vector<bool> batched, int64_t size) {
  for (bool changed = true; std::exchange(changed, false);) {
    const auto step = for_all_examples(*loop.body, batched, size);
    for (int i = 0; i < loop.carries; ++i) {
      changed |= step->batched_results[i] && !batched[i];
      batched[i] = batched[i] || step->batched_results[i];
    }
  }
  return batched;
}

Array any_of(const Array& flags) { return prim::reduce(Reduction::kSum, flags, {0}); }

// Each example has its own end. One more carry says whether any has yet to reach it.
Batches batch_while(const Loop& loop, std::span<const Batch> operands, int64_t size) {
  std::vector<bool> batched = which_are_batched(operands);
  std::fill_n(batched.begin(), loop.carries, true);
  const auto [carry, slices, constants] = parts_of(loop, operands);
  const Leaves start = stacked(carry, size);
  const Array goes_on = any_of(start[0]);
  const Leaves given = joined({{&goes_on, 1}, start, arrays_of(constants)});

  Loop for_all = loop;
  ++for_all.carries;
  for_all.body = *derived(*loop.body, "while " + key_of(loop) + key_of(batched, size), [&] {
    const auto step = for_all_examples(*masked_body(loop), batched, size);
    return stage(types_of(given),
                 [&](LeafSpan arguments) {
                   const Leaves next =
                       stacked(as_batches(inlined(*step->callee, arguments.subspan(1)),
                                          step->batched_results),
                               size);
                   const Array still_goes_on = any_of(next[0]);
                   return joined({{&still_goes_on, 1}, next});
                 })
        .callee;
  });
  return all_batched(std::span<const Array>(apply_loop(for_all, given)).subspan(1));
}

// The operands that no derivative will be taken by. That is not known of a loop that is only being
// recorded, since it may be replayed under any transform.
std::vector<bool> known_constants(const Loop& loop, LeafSpan operands) {
  std::vector<bool> constants;
  if (Followers(loop, prim::nodes_of(operands), true).is_abstract) return constants;
  for (const Array& operand : operands) constants.push_back(!is_differentiated(*node_of(operand)));
  return constants;
}

}  // namespace

Leaves apply_loop(Loop loop, LeafSpan operands) {
  const size_t wanted = loop.body->function().outputs.size();
  loop.has_effect = loop.body->has_effect();
  if (meets_reverse_mode(loop, operands)) loop = saving(loop, known_constants(loop, operands));
  loop.updates = find_updates(loop);
  Types types = result_types(*loop.body);
  for (size_t i = loop.carries; i < types.size(); ++i)
    types[i].shape = prepended(loop.count, types[i].shape);
  Leaves results =
      prim::arrays_of(apply_black_box(loop, prim::nodes_of(in_c_order(operands)), types));
  results.resize(wanted);
  return results;
}

Loop saving(const Loop& loop, const std::vector<bool>& constants) {
  if (loop.residuals || loop.is_while) return loop;
  const auto [body, residuals] = with_residuals(*loop.body, loop.carries, constants);
  Loop saves = loop;
  saves.body = body;
  saves.residuals = residuals;
  return saves;
}

Callee::Ref masked_body(const Loop& loop) {
  return *derived(*loop.body, "masked " + key_of(loop), [&] {
    return stage(argument_types(*loop.body),
                 [&](LeafSpan arguments) {
                   const Array& goes_on = arguments[0];
                   return select_each(goes_on, guarded(*loop.body, goes_on, arguments),
                                      arguments.first(loop.carries));
                 })
        .callee;
  });
}

// The new carries are the old ones and then their tangents, and likewise the slices and the
// outputs.
DualLeaves push_forward(const Loop& loop, LeafSpan operands, const Changes& tangents) {
  Forms forms = forms_of(tangents);
  std::shared_ptr<const TangentFunction> step;
  for (Forms before; before != forms;) {
    step = TangentFunction::of(*loop.body, before = forms);
    for (int i = 0; i < loop.carries; ++i) forms[i] = join(forms[i], step->forms()[i], true);
  }
  const auto [of_carry, of_slices, of_constants] = parts_of<Form>(loop, forms);
  const std::span of_outputs = std::span(step->forms()).subspan(loop.carries);
  const Types types = types_of(operands);
  const auto [carry, slices, constants] = parts_of(loop, operands);
  const auto [d_carry, d_slices, d_constants] = parts_of<Change>(loop, tangents);
  const LoopOperands given = {joined({carry, arrays_of(d_carry, of_carry, types)}),
                              joined({slices, arrays_of(d_slices)}),
                              joined({constants, arrays_of(d_constants)})};

  const auto body = derived(*loop.body, "forward " + key_of(loop) + key_of(forms), [&] {
    return stage(given.argument_types(), [&](LeafSpan rest) {
      Leaves arguments;
      Changes changes;
      for (const std::span<const Form> part : {of_carry, of_slices, of_constants}) {
        append(arguments, take(rest, part.size()));
        for (Change& change : take_changes(part, rest)) changes.push_back(std::move(change));
      }
      const auto [values, pushed] = (*step)(arguments, changes);
      return joined({std::span(values).first(loop.carries), arrays_of(pushed, of_carry, types),
                     std::span(values).subspan(loop.carries),
                     arrays_of(std::span(pushed).subspan(loop.carries))});
    });
  });

  const Leaves results = given.run(loop, *body);
  LeafSpan rest = results;
  DualLeaves duals;
  for (const std::span<const Form> part : {of_carry, of_outputs}) {
    append(duals.values, take(rest, part.size()));
    for (Change& change : take_changes(part, rest)) duals.tangents.push_back(std::move(change));
  }
  return duals;
}

// The axis of the steps stays first, so that of the examples is the second of a slice or an output.
Batches batch(const Loop& loop, std::span<const Batch> operands, int64_t size) {
  const std::vector<bool> batched = batched_in_loop(loop, which_are_batched(operands), size);
  if (loop.is_while && batched[0]) return batch_while(loop, operands, size);
  const auto [carry, slices, constants] = parts_of(loop, operands);
  const auto as_in_loop = [&](int i, const Batch& value) {
    return batched[i] ? with_batch(value, size) : value.array;
  };
  LoopOperands given = {{}, {}, arrays_of(constants)};
  for (int i = 0; i < loop.carries; ++i) given.carry.push_back(as_in_loop(i, carry[i]));
  for (const auto& [array, is_batched] : slices)
    given.slices.push_back(is_batched ? prim::swap_axes(array, 0, 1) : array);

  const auto step = for_all_examples(*loop.body, batched, size);
  const auto body = derived(*loop.body, "loop " + key_of(loop) + key_of(batched, size), [&] {
    return stage(given.argument_types(), [&](LeafSpan arguments) {
      Leaves results = inlined(*step->callee, arguments);
      for (int i = 0; i < loop.carries; ++i)
        results[i] = as_in_loop(i, {results[i], step->batched_results[i]});
      return results;
    });
  });

  Batches results = as_batches(given.run(loop, *body), step->batched_results);
  for (int i = 0; auto& [array, is_batched] : results) {
    if (i < loop.carries) is_batched = batched[i];
    if (i++ >= loop.carries && is_batched) array = prim::swap_axes(array, 0, 1);
  }
  return results;
}

}  // namespace weft::detail
