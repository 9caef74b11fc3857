#include "weft/graph/rules/activity.h"

#include <algorithm>
#include <vector>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/partials.h"

namespace weft::detail {
namespace {

using enum Activity;

// Whether the rule for `operand` reads the support of its cotangent, or hands it to one that does.
// So a ReLU after a matrix product costs no mask.
bool uses_support(const Primitive& primitive, std::span<const Activity> operands, int operand,
                  Sweep sweep) {
  const bool hands_on = operands[operand] == kActiveWithSupport;
  return std::visit(
      Overloaded{
          [&](const Map& map) {
            const bool beside_constant = other_is_constant(primitive, operands, operand, sweep);
            return hands_on || !has_constant_partial(map.op, operand, beside_constant);
          },
          [&](const Reduce& reduce) { return hands_on || reduce.reduction == Reduction::kProd; },
          [&](const Scan& scan) { return hands_on || scan.reduction == Reduction::kProd; },
          [](const Matmul&) { return false; }, [](const Fft&) { return false; },
          [](const CustomRule&) { return false; }, [&](const auto&) { return hands_on; }},
      primitive);
}

// Each output is what it would be if the function's operations stood on the tape themselves.
Activities activities_of_outputs(const Function& function, std::span<const Activity> arguments,
                                 Sweep sweep) {
  std::vector<Activity> values(function.values.size(), kConstant);
  for (int i = 0; i < std::ssize(arguments); ++i) values[function.inputs[i]] = arguments[i];
  const auto activities_of = [&](const Function::ValueIds& ids) {
    Activities activities;
    for (const Function::ValueId id : ids) activities.push_back(values[id]);
    return activities;
  };
  for (const auto& [primitive, operands, first, count, origin] : function.equations) {
    const CustomRule* custom = std::get_if<CustomRule>(&primitive);
    if (custom != nullptr && !custom->rule) continue;
    const Activities results =
        activities_of_results(primitive, activities_of(operands), count, sweep);
    for (int i = 0; i < count; ++i) {
      if (is_inexact(function[first + i].dtype)) values[first + i] = results[i];
    }
  }
  return activities_of(function.outputs);
}

// Raises each of `activities` to the one in its place. Returns whether that changed any.
bool raise(std::span<Activity> activities, std::span<const Activity> at_least) {
  bool changed = false;
  for (size_t i = 0; i < activities.size(); ++i) {
    changed |= activities[i] < at_least[i];
    activities[i] = std::max(activities[i], at_least[i]);
  }
  return changed;
}

}  // namespace

Activities activities_in_loop(const Loop& loop, std::span<const Activity> operands, Sweep sweep) {
  Activities inside;
  inside.append(operands);
  const std::span carries = std::span(inside).first(loop.carries);
  while (raise(carries, activities_of_outputs(loop.body->function(), inside, sweep))) {
  }
  return inside;
}

Activity activity_of(const CotangentSum* sum) {
  return sum == nullptr ? kConstant : sum->tracks_support() ? kActiveWithSupport : kActive;
}

Activities activities_of_results(const Primitive& primitive, std::span<const Activity> operands,
                                 int count, Sweep sweep) {
  if (const Call* call = std::get_if<Call>(&primitive)) {
    return activities_of_outputs(call->callee->function(), operands, sweep);
  }
  if (const Loop* loop = std::get_if<Loop>(&primitive)) {
    const Activities inside = activities_in_loop(*loop, operands, sweep);
    Activities results = activities_of_outputs(loop->body->function(), inside, sweep);
    std::copy_n(inside.begin(), loop->carries, results.begin());
    return results;
  }
  if (const Cond* cond = std::get_if<Cond>(&primitive)) {
    Activities results(count, kConstant);
    for (const Callee::Ref& branch : cond->branches) {
      raise(results, activities_of_outputs(branch->function(), operands.subspan(1), sweep));
    }
    return results;
  }
  const Map* map = std::get_if<Map>(&primitive);
  Activity activity = kConstant;
  for (int i = 0; i < std::ssize(operands); ++i) {
    if (operands[i] == kConstant || (map != nullptr && is_step_function(map->op, i))) continue;
    const bool needs_support = uses_support(primitive, operands, i, sweep);
    activity = std::max(activity, needs_support ? kActiveWithSupport : kActive);
  }
  return Activities(count, activity);
}

bool other_is_constant(const Primitive& primitive, std::span<const Activity> operands, int operand,
                       Sweep sweep) {
  const Map* map = std::get_if<Map>(&primitive);
  return map != nullptr && !map->is_chain_rule && sweep != Sweep::kTransposed &&
         operands.size() == 2 && operands[1 - operand] == kConstant;
}

}  // namespace weft::detail
