#include "weft/graph/rules/residuals.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "weft/array/ir/derivative_reads.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/tracing.h"
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {
namespace {

using Equation = Function::Equation;

// A custom rule's first operands are its values, through which no derivative goes.
int values_among_operands(const Primitive& primitive, int results) {
  return is<CustomRule>(primitive) ? results : 0;
}

// The values that may change with an argument that is not marked as constant.
std::vector<bool> find_varying(const Function& function, int arguments, int carries,
                               const std::vector<bool>& constants) {
  std::vector<bool> varies(function.values.size());
  for (int i = 0; i < arguments; ++i) {
    const Function::ValueId id = function.inputs[i];
    varies[id] = is_inexact(function[id].dtype) && (constants.empty() || !constants[i]);
  }
  const auto is_varying = [&](Function::ValueId id) -> bool { return varies[id]; };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto& [primitive, operands, first, count, origin] : function.equations) {
      const auto inputs = std::span(operands).subspan(values_among_operands(primitive, count));
      const bool any_varies = std::ranges::any_of(inputs, is_varying);
      for (int id = first; id < first + count; ++id)
        varies[id] = any_varies && is_inexact(function[id].dtype);
    }
    for (int i = 0; i < carries; ++i) {
      if (!varies[function.outputs[i]] || varies[function.inputs[i]]) continue;
      changed = true;
      varies[function.inputs[i]] = true;
    }
  }
  return varies;
}

bool any_among(const std::vector<bool>& flags, int first, int count) {
  return std::count(flags.begin() + first, flags.begin() + first + count, true) > 0;
}

int residuals_among_results(const Primitive& primitive) {
  if (const Loop* loop = std::get_if<Loop>(&primitive)) return loop->residuals.value_or(0);
  const Cond* cond = std::get_if<Cond>(&primitive);
  return cond != nullptr ? cond->residuals.value_or(0) : 0;
}

// The values that a cotangent may come to: those that vary, on the way to an output.
std::vector<bool> find_reached(const Function& function, const std::vector<bool>& varies) {
  std::vector<bool> is_reached(varies.size());
  for (const Function::ValueId id : function.outputs) is_reached[id] = varies[id];
  for (int position = function.equations.size() - 1; position >= 0; --position) {
    const auto& [primitive, operands, first, count, origin] = function.equations[position];
    if (!any_among(is_reached, first, count)) continue;
    for (const Function::ValueId id :
         std::span(operands).subspan(values_among_operands(primitive, count))) {
      is_reached[id] = varies[id];
    }
  }
  return is_reached;
}

struct Reads {
  std::vector<bool> is_read;  // Of each value.
  Function::ValueIds residuals;
};
Reads find_reads(const Function& function, int arguments, int carries,
                 const std::vector<bool>& constants);

// The arguments that the derivative of either branch reads.
void mark_what_branches_read(const Cond& cond, const Function::ValueIds& operands,
                             std::vector<bool>& is_read) {
  is_read[operands[0]] = true;
  for (const Callee::Ref& branch : cond.branches) {
    const Function& function = branch->function();
    const Reads inside = find_reads(function, branch->arguments(), 0, {});
    for (int i = 0; i < branch->arguments(); ++i) {
      if (inside.is_read[function.inputs[i]]) is_read[operands[1 + i]] = true;
    }
  }
}

void mark_what_its_derivative_reads(const Equation& equation, const std::vector<bool>& is_reached,
                                    std::vector<bool>& is_read) {
  const auto& [primitive, operands, first, count, origin] = equation;
  if (!any_among(is_reached, first, count)) return;
  if (const Cond* cond = std::get_if<Cond>(&primitive); cond != nullptr && cond->residuals) {
    mark_what_branches_read(*cond, operands, is_read);
  } else {
    for (int i = values_among_operands(primitive, count); i < operands.size(); ++i) {
      const bool other_varies = operands.size() == 2 && is_reached[operands[1 - i]];
      if (derivative_reads_operand(primitive, i, other_varies)) is_read[operands[i]] = true;
    }
  }
  const int read_results =
      derivative_reads_result(primitive) ? count : residuals_among_results(primitive);
  std::fill_n(is_read.begin() + first + count - read_results, read_results, true);
}

// Whether the backward function computes the equation again, from its operands.
bool is_recomputed(const Function& function, const Equation& equation, int carries) {
  if (!is<View, CustomRule>(equation.primitive)) {
    return is<Iota, Map, UpdateSlice, Concatenate, Transfer>(equation.primitive);
  }
  const Function::Value& value = function[equation.first_result];
  const Function::ValueId storage = function[equation.operands[0]].storage;
  // A rule's values may have no tangent, so they cannot be outputs.
  if (const auto* custom = std::get_if<CustomRule>(&equation.primitive)) {
    return !custom->rule && function[storage].is_input();
  }
  const bool is_kept_anyway =
      std::ranges::count(std::span(function.inputs).subspan(carries), storage) > 0;
  return carries == 0 || is_kept_anyway || value.size > function[storage].size / 2;
}

Reads find_reads(const Function& function, int arguments, int carries,
                 const std::vector<bool>& constants) {
  const std::vector<bool> is_reached =
      find_reached(function, find_varying(function, arguments, carries, constants));
  std::vector<bool> is_read(function.values.size());
  Function::ValueIds residuals;
  for (int position = function.equations.size() - 1; position >= 0; --position) {
    const Equation& equation = function.equations[position];
    mark_what_its_derivative_reads(equation, is_reached, is_read);
    for (int id = equation.first_result; id < equation.first_result + equation.results; ++id) {
      if (!is_read[id]) continue;
      if (!is_recomputed(function, equation, carries)) {
        residuals.push_back(id);
        continue;
      }
      for (const Function::ValueId operand : equation.operands) is_read[operand] = true;
    }
  }
  for (int i = 0; i < carries; ++i) {
    if (is_read[function.inputs[i]]) residuals.push_back(function.inputs[i]);
  }
  return {std::move(is_read), std::move(residuals)};
}

// The loops and branches inside a function that saves do so too.
Leaves apply_saving(const Primitive& primitive, LeafSpan operands,
                    std::span<const ArrayType> types) {
  const auto is_inexact_array = [](const Array& array) { return is_inexact(array.dtype()); };
  if (!is<Loop, Cond>(primitive) || std::ranges::none_of(operands, is_inexact_array)) {
    return apply_again(primitive, operands, types);
  }
  const Loop* loop = std::get_if<Loop>(&primitive);
  Leaves results = loop != nullptr ? apply_loop(saving(*loop), operands)
                                   : apply_cond(saving(std::get<Cond>(primitive)), operands);
  results.resize(types.size());
  return results;
}

}  // namespace

Saving with_residuals(const Callee& callee, int carries, const std::vector<bool>& constants) {
  std::string key = "saving " + std::to_string(carries);
  for (const bool is_constant : constants) key += is_constant ? 'c' : 'a';
  return *derived(callee, key, [&] {
    const auto is_control = [](const Equation& equation) {
      return is<Loop, Cond>(equation.primitive);
    };
    Closure closure = std::ranges::any_of(callee.function().equations, is_control)
                          ? rewritten(callee, apply_saving)->closure()
                          : callee.closure();
    const Function::ValueIds residuals =
        find_reads(closure.function, callee.arguments(), carries, constants).residuals;
    closure.function.outputs.append(residuals);
    return Saving{std::make_shared<const Callee>(std::move(closure)), residuals.size()};
  });
}

bool meets_reverse_mode(const Primitive& primitive, LeafSpan operands) {
  const Traces traces = Followers(primitive, prim::nodes_of(operands)).innermost_concrete();
  for (int i = traces.size() - 1; i >= 0; --i) {
    if (traces[i]->kind() != Trace::Kind::kRecording)
      return traces[i]->kind() == Trace::Kind::kReverse;
  }
  return false;
}

}  // namespace weft::detail
