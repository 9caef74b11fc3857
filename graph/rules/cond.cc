#include "weft/graph/rules/cond.h"

#include <algorithm>
#include <string>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/callee_cache.h"
#include "weft/array/runtime/updates.h"
#include "weft/graph/rules/backward_function.h"
#include "weft/graph/rules/guard.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/residuals.h"

namespace weft::detail {
namespace {

using Branches = std::vector<Staged>;

// The result of `make`, which is kept with one branch: the one that holds the user's code, if
// either does, since no cache may keep that. A weak reference keeps the other's address from being
// reused.
template <class Make>
auto derived_from_both(const Cond& cond, const std::string& key, const Make& make) {
  const bool owner_is_last = holds_code(cond.branches.back()->function());
  const Callee::Ref& owner = owner_is_last ? cond.branches.back() : cond.branches[0];
  const Callee::Ref& other = owner_is_last ? cond.branches[0] : cond.branches.back();
  const std::string name = message("{} {} {} {}", key, cond.branches.size(), owner_is_last,
                                   reinterpret_cast<uintptr_t>(other.get()));
  return derived(*owner, name, [&] { return std::pair(make(), std::weak_ptr(other)); })->first;
}

// Traces `function(b, arguments)` for each branch `b`.
template <class PerBranch>
Branches stage_each(const Cond& cond, const std::string& key, const Types& types,
                    const PerBranch& function) {
  return derived_from_both(cond, key, [&] {
    Branches branches;
    for (int b = 0; b < cond.branches.size(); ++b) {
      branches.push_back(stage(types, [&](LeafSpan arguments) { return function(b, arguments); }));
    }
    return branches;
  });
}

Leaves apply_branches(const Array& predicate, std::span<const Staged> branches,
                      LeafSpan arguments) {
  const auto [cond, operands] = join_branches(predicate, branches, arguments);
  return apply_cond(cond, operands);
}

Leaves run_both(const Cond& cond, const Array& predicate, LeafSpan for_false, LeafSpan for_true) {
  const Leaves if_false = guarded(*cond.branches[0], !predicate, for_false);
  return select_each(predicate, guarded(*cond.branches[1], predicate, for_true), if_false);
}

// The arguments for one branch, where the examples that have not `taken` it cannot send NaN back,
// also through a product with weights that all share. Those get the values of one that has, as
// constants.
Batches shielded(std::span<const Batch> arguments, const Array& taken) {
  Batches safe(arguments.begin(), arguments.end());
  const auto may_be_differentiated = [](const Batch& x) {
    return is_inexact(x.array.dtype()) && is_tracked(x.array);
  };
  if (taken.size() == 0 || std::ranges::none_of(arguments, may_be_differentiated)) return safe;
  const Array donor = prim::reduce(Reduction::kArgMax, prim::cast(taken, int32), {0}, true);
  const Array is_any_taken = prim::reduce(Reduction::kSum, taken, {0});
  for (Batch& argument : safe) {
    Array& x = argument.array;
    if (x.device() != taken.device() || is_opaque(real_dtype(x.dtype()))) continue;
    if (argument.batched) {
      Shape column = taken.shape();
      column.resize(x.ndim(), 1);
      x = prim::select(prim::reshape(taken, column), x,
                       prim::stop_gradient(prim::gather(x, {&donor, 1}, 0)));
    } else if (may_be_differentiated(argument)) {
      x = prim::select(is_any_taken, x, prim::stop_gradient(x));
    }
  }
  return safe;
}

Batches batch_predicate(const Cond& cond, std::span<const Batch> operands, int64_t size) {
  const Array& predicates = operands[0].array;
  const std::span<const Batch> arguments = operands.subspan(1);
  Batches all = {operands[0]};
  for (const Array& taken : {Array(!predicates), predicates}) {
    for (Batch& argument : shielded(arguments, taken)) all.push_back(std::move(argument));
  }
  const auto for_one = [&](LeafSpan example) {
    return run_both(cond, example[0], example.subspan(1, arguments.size()),
                    example.last(arguments.size()));
  };
  return map_examples(for_one, all, size);
}

}  // namespace

Leaves apply_cond(Cond cond, LeafSpan operands) {
  const size_t wanted = cond.branches[0]->function().outputs.size();
  cond.has_effect = std::ranges::any_of(cond.branches, &Callee::has_effect);
  if (meets_reverse_mode(cond, operands)) cond = saving(cond);
  cond.both = nullptr;
  if (const Device device = operands[0].device(); device != Device::cpu()) {
    cond.both = derived_from_both(cond, "both on " + std::string(device.name()), [&] {
      const auto run = [&](LeafSpan all) {
        return run_both(cond, all[0], all.subspan(1), all.subspan(1));
      };
      return stage(types_of(operands), run).callee;
    });
  }
  cond.updates = find_updates(cond);
  Leaves results = prim::arrays_of(
      apply_black_box(cond, prim::nodes_of(in_c_order(operands)), result_types(*cond.branches[0])));
  results.resize(wanted);
  return results;
}

std::pair<Cond, Leaves> join_branches(const Array& predicate, std::span<const Staged> branches,
                                      LeafSpan arguments) {
  Leaves all(arguments.begin(), arguments.end());
  const auto position_of = [&](const Array& capture) {
    return std::ranges::find(all, node_of(capture), node_of) - all.begin();
  };
  for (const Staged& branch : branches) {
    for (const Array& capture : branch.captures) {
      if (position_of(capture) == std::ssize(all)) all.push_back(capture);
    }
  }
  std::string of_all = "joined";
  for (const Array& capture : std::span(all).subspan(arguments.size())) {
    of_all += message(" {} {} {}", capture.dtype(), capture.shape(), capture.device().name());
  }
  Cond cond = {};
  for (const Staged& branch : branches) {
    std::string key = of_all;
    for (const Array& capture : branch.captures) key += message(" {}", position_of(capture));
    const auto with_own_captures = [&](LeafSpan given) {
      Leaves own = joined({given.first(arguments.size())});
      for (const Array& capture : branch.captures) own.push_back(given[position_of(capture)]);
      return inlined(*branch.callee, own);
    };
    const bool takes_all = branch.captures.empty() && all.size() == arguments.size();
    const auto widened = [&] { return stage(types_of(all), with_own_captures).callee; };
    cond.branches.push_back(takes_all ? branch.callee : *derived(*branch.callee, key, widened));
  }
  cond.has_effect = std::ranges::any_of(cond.branches, &Callee::has_effect);
  return {cond, joined({{&predicate, 1}, all})};
}

// Each branch gives zeros for the residuals of the other.
Cond saving(const Cond& cond) {
  if (cond.residuals || cond.is_checkpoint()) return cond;
  const Saving both[] = {with_residuals(*cond.branches[0]), with_residuals(*cond.branches[1])};
  const size_t count = cond.branches[0]->function().outputs.size();
  const auto padded = [&](int b, LeafSpan arguments) {
    const Leaves outputs = inlined(*both[b].callee, arguments);
    const LeafSpan own = std::span(outputs).subspan(count);
    const Types types = result_types(*both[1 - b].callee);
    Leaves zeros;
    for (const ArrayType& type : std::span(types).subspan(count)) zeros.push_back(filled(type, 0));
    return joined({std::span(outputs).first(count), b == 0 ? own : zeros, b == 0 ? zeros : own});
  };
  Cond saves = {{}, cond.has_effect, both[0].residuals + both[1].residuals};
  for (const Staged& branch :
       stage_each(cond, "saving", argument_types(*cond.branches[0]), padded)) {
    saves.branches.push_back(branch.callee);
  }
  return saves;
}

void pull_back(const Cond& cond, const Backflow& flow) {
  const LeafSpan arguments = flow.operands.subspan(1);
  const Types types = types_of(arguments);
  std::vector<bool> active = flow.active_operands();
  active.erase(active.begin());
  Changes so_far = flow.at_targets();
  for (size_t i = 1; i < so_far.size(); ++i) {
    if (!flow.has_own_target(i)) so_far[i] = {none, so_far[i].tracks_support, none};
  }
  so_far.erase(so_far.begin());
  const Changes arrived = flow.arrived();

  // A checkpoint gets its residuals by running again, and nothing arrives at those.
  const std::optional<Saving> again =
      cond.is_checkpoint() ? std::optional(with_residuals(*silenced(cond.branches[0])))
                           : std::nullopt;
  const int residuals = again ? again->residuals : cond.residuals.value();
  const LeafSpan saved = flow.results.last(again ? 0 : residuals);
  Forms of_results = forms_of(arrived);
  of_results.resize(arrived.size() + residuals - saved.size());
  const Forms of_arguments = forms_of(so_far);

  std::vector<std::shared_ptr<const BackwardFunction>> backwards;
  for (const Callee::Ref& branch : cond.branches) {
    backwards.push_back(BackwardFunction::of(again ? *again->callee : *branch, residuals, active,
                                             of_arguments, of_results, flow.sweep));
  }
  const auto is_read = [&](int i) {
    return again || backwards[0]->reads_argument(i) || backwards[1]->reads_argument(i);
  };
  Forms forms;
  Leaves read;
  std::string key =
      "reverse " + key_of(of_arguments) + key_of(of_results) + static_cast<char>(flow.sweep);
  for (int i = 0; i < std::ssize(arguments); ++i) {
    forms.push_back(join(backwards[0]->forms()[i], backwards.back()->forms()[i],
                         of_arguments[i].tracks_support));
    key += active[i] ? 'a' : 'c';
    if (is_read(i)) read.push_back(arguments[i]);
  }

  const Leaves given = joined({read, saved, arrays_of(so_far), arrays_of(arrived)});
  const Branches branches = stage_each(cond, key, types_of(given), [&](int b, LeafSpan rest) {
    Leaves its_arguments;
    for (int i = 0; i < std::ssize(types); ++i) {
      its_arguments.push_back(is_read(i) ? take(rest, 1)[0] : filled(types[i], 0));
    }
    const Leaves known =
        again ? inlined(*again->callee, its_arguments) : joined({take(rest, residuals)});
    const Changes started = take_changes(of_arguments, rest);
    const Changes sums = (*backwards[b])(its_arguments, std::span(known).last(residuals), started,
                                         take_changes(of_results, rest));
    return arrays_of(sums, forms, types);
  });
  const Leaves results = apply_branches(flow.operands[0], branches, given);
  LeafSpan rest = results;
  for (size_t i = 1; Change& sum : take_changes(forms, rest)) {
    if (flow.has_own_target(i)) {
      flow.targets[i]->restore(std::move(sum));
    } else if (flow.targets[i] != nullptr) {
      flow.targets[i]->add(sum);
    }
    ++i;
  }
}

DualLeaves push_forward(const Cond& cond, LeafSpan operands, const Changes& tangents) {
  const LeafSpan arguments = operands.subspan(1);
  const std::span<const Change> changes = std::span(tangents).subspan(1);
  const Forms given_forms = forms_of(changes);
  std::vector<std::shared_ptr<const TangentFunction>> functions;
  for (const Callee::Ref& branch : cond.branches)
    functions.push_back(TangentFunction::of(*branch, given_forms));
  const Types types = result_types(*cond.branches[0]);
  Forms forms;
  for (size_t i = 0; i < types.size(); ++i) {
    forms.push_back(join(functions[0]->forms()[i], functions.back()->forms()[i], true));
  }

  const Leaves given = joined({arguments, arrays_of(changes)});
  const Branches branches = stage_each(
      cond, "forward " + key_of(given_forms), types_of(given), [&](int b, LeafSpan rest) {
        const LeafSpan its_arguments = take(rest, arguments.size());
        const auto [values, pushed] =
            (*functions[b])(its_arguments, take_changes(given_forms, rest));
        return joined({values, arrays_of(pushed, forms, types)});
      });
  const Leaves results = apply_branches(operands[0], branches, given);
  LeafSpan rest = results;
  const Leaves values = joined({take(rest, types.size())});
  return {values, take_changes(forms, rest)};
}

Batches batch(const Cond& cond, std::span<const Batch> operands, int64_t size) {
  if (operands[0].batched) return batch_predicate(cond, operands, size);
  const Leaves arguments = arrays_of(operands.subspan(1));
  const std::vector<bool> batched = which_are_batched(operands.subspan(1));
  std::vector<std::shared_ptr<const BatchedCallee>> for_all;
  for (const Callee::Ref& branch : cond.branches)
    for_all.push_back(for_all_examples(*branch, batched, size));
  std::vector<bool> in_either = for_all[0]->batched_results;
  for (size_t i = 0; i < in_either.size(); ++i)
    in_either[i] = in_either[i] || for_all.back()->batched_results[i];

  const Branches branches = stage_each(
      cond, "cond " + key_of(batched, size), types_of(arguments), [&](int b, LeafSpan given) {
        Leaves results = inlined(*for_all[b]->callee, given);
        for (size_t i = 0; i < results.size(); ++i) {
          if (in_either[i])
            results[i] = with_batch({results[i], for_all[b]->batched_results[i]}, size);
        }
        return results;
      });
  return as_batches(apply_branches(operands[0].array, branches, arguments), in_either);
}

}  // namespace weft::detail
