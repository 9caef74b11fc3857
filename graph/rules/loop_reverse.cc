// Reverse mode through a Loop: a loop in the other direction. It carries the cotangents of the
// carry and the sums of those of the constants, and gives those of the slices as its outputs.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "weft/graph/rules/activity.h"
#include "weft/graph/rules/backward_function.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/loop_parts.h"

namespace weft::detail {
namespace {

// One step backwards, and the forms that the sums have in every step.
class BackwardStep {
 public:
  BackwardStep(const Loop& loop, const Backflow& flow, Forms arrived)
      : loop_(loop), sweep_(flow.sweep), of_results_(std::move(arrived)) {
    Activities outside;
    for (const CotangentSum* target : flow.targets) outside.push_back(activity_of(target));
    for (const Activity activity : activities_in_loop(loop, outside, sweep_)) {
      active_.push_back(activity != Activity::kConstant);
      of_arguments_.push_back({.tracks_support = activity == Activity::kActiveWithSupport});
    }
    settle_carry();
    // Each step continues the sum of a constant, so that a gather's cotangent is added in place.
    for (size_t i = loop.carries + loop.slices; i < active_.size(); ++i) {
      if (backward_->forms()[i].has_value) of_arguments_[i] = backward_->forms()[i];
    }
    trace();
  }

  std::span<const Form> of_carry() const { return std::span(of_results_).first(loop_.carries); }
  std::span<const Form> of_outputs() const { return std::span(of_results_).subspan(loop_.carries); }
  std::span<const Form> of_constants() const {
    return parts_of<Form>(loop_, of_arguments_).constants;
  }
  std::span<const Form> of_slices() const {
    return parts_of<Form>(loop_, backward_->forms()).slices;
  }

  std::string key() const {
    std::string key =
        key_of(loop_) + key_of(of_arguments_) + key_of(of_results_) + static_cast<char>(sweep_);
    for (const bool is_active : active_) key += is_active ? 'a' : 'c';
    return key;
  }

  // The body of the backward loop, whose operands `pull_back` lists.
  Leaves operator()(LeafSpan rest) const {
    const Types types = argument_types(*loop_.body);
    const auto [carry_types, slice_types, constant_types] = parts_of<ArrayType>(loop_, types);
    Changes arrived = take_changes(of_carry(), rest);
    Changes so_far = take_changes(of_arguments_, rest);
    const LeafSpan slices = take(rest, loop_.slices);
    const LeafSpan residuals = take(rest, loop_.residuals.value());
    for (Change& change : take_changes(of_outputs(), rest)) arrived.push_back(std::move(change));

    const Changes sums =
        (*backward_)(joined({carry_among(residuals), slices, rest}), residuals, so_far, arrived);
    const auto [to_carry, to_slices, to_constants] = parts_of<Change>(loop_, sums);
    return joined({arrays_of(to_carry, of_carry(), carry_types),
                   arrays_of(to_constants, of_constants(), constant_types), arrays_of(to_slices)});
  }

 private:
  void trace() {
    backward_ = BackwardFunction::of(*loop_.body, loop_.residuals.value(), active_, of_arguments_,
                                     of_results_, sweep_);
  }

  // What one step sends back to a carry, the step before it receives.
  void settle_carry() {
    for (Forms before; before != of_results_ || !backward_;) {
      before = of_results_;
      trace();
      for (int i = 0; i < loop_.carries; ++i) {
        of_results_[i] =
            join(of_results_[i], backward_->forms()[i], of_arguments_[i].tracks_support);
      }
    }
  }

  // A carry that was not saved is not read.
  Leaves carry_among(LeafSpan residuals) const {
    const Function& function = loop_.body->function();
    const auto saved = std::span(function.outputs).last(residuals.size());
    Leaves carry;
    for (int i = 0; i < loop_.carries; ++i) {
      const auto found = std::ranges::find(saved, function.inputs[i]);
      if (found == saved.end() && backward_->reads_argument(i)) {
        throw std::logic_error("a derivative reads a value that derivative_reads.h does not list");
      }
      carry.push_back(found != saved.end() ? residuals[found - saved.begin()]
                                           : filled(function[function.inputs[i]].type(), 0));
    }
    return carry;
  }

  const Loop& loop_;
  Sweep sweep_;
  std::vector<bool> active_;
  Forms of_arguments_;
  Forms of_results_;
  std::shared_ptr<const BackwardFunction> backward_;
};

}  // namespace

void pull_back(const Loop& loop, const Backflow& flow) {
  if (loop.is_while) {
    throw TraceError(
        "reverse mode cannot pass through a loop whose number of steps is not known ahead; "
        "use scan, use forward mode, or wrap the loop in a custom_vjp that takes as arguments the "
        "arrays that it depends on");
  }
  const Changes arrived = flow.arrived();
  const BackwardStep step(loop, flow, forms_of(arrived));
  const Types types = types_of(flow.operands);
  const auto [carry, slices, constants] = parts_of(loop, flow.operands);
  const size_t first_constant = loop.carries + loop.slices;
  Changes so_far(constants.size());
  for (size_t i = 0; i < constants.size(); ++i) {
    if (!flow.has_own_target(first_constant + i)) continue;
    CotangentSum& target = *flow.targets[first_constant + i];
    if (Form::of(target.state()) != step.of_constants()[i]) continue;
    so_far[i] = target.state();
    target.restore({none, target.tracks_support(), none});
  }
  const Leaves sums =
      arrays_of(so_far, step.of_constants(), std::span(types).subspan(first_constant));
  const LoopOperands given = {
      .carry = joined({arrays_of(arrived, step.of_carry(), types), sums}),
      .slices = joined({slices, flow.results.last(loop.residuals.value()),
                        arrays_of(std::span(arrived).subspan(loop.carries))}),
      .constants = {constants.begin(), constants.end()},
  };
  const auto body = derived(*loop.body, "reverse " + step.key(),
                            [&] { return stage(given.argument_types(), step); });

  Loop backwards = loop;
  backwards.reverse = !loop.reverse;
  const Leaves results = given.run(backwards, *body);
  LeafSpan rest = results;
  const auto add_to = [&](std::span<CotangentSum* const> targets, std::span<const Form> forms) {
    for (size_t i = 0; const Change& sum : take_changes(forms, rest)) {
      if (CotangentSum* target = targets[i++]) target->add(sum);
    }
  };
  add_to(flow.targets.first(loop.carries), step.of_carry());
  add_to(flow.targets.last(constants.size()), step.of_constants());
  add_to(flow.targets.subspan(loop.carries, loop.slices), step.of_slices());
}

}  // namespace weft::detail
