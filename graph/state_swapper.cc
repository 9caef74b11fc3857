#include "weft/graph/state_swapper.h"

#include <algorithm>
#include <utility>

#include "weft/array/capture.h"
#include "weft/array/prim.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail {
namespace {

Array placeholder_for(const Array& array, const ScopedTrace& trace) {
  const Node& node = *node_of(array);
  NodeRef placeholder = make_placeholder(ArrayType::of(node), trace.trace());
  placeholder->weak = node.weak;
  return Array(std::move(placeholder));
}

}  // namespace

Array pass_placeholder(const Array& argument, const ScopedTrace& trace,
                       std::vector<Array>& placeholders) {
  Array passed = placeholders.emplace_back(placeholder_for(argument, trace));
  if (const NodeRef unrounded = prim::unrounded_of(*node_of(argument))) {
    prim::set_unrounded(passed,
                        placeholders.emplace_back(placeholder_for(Array(unrounded), trace)));
  }
  return passed;
}

void append_inputs(const Array& argument, std::vector<Array>& inputs) {
  inputs.push_back(prim::in_c_order(argument));
  if (const NodeRef unrounded = prim::unrounded_of(*node_of(argument))) {
    inputs.push_back(prim::in_c_order(Array(unrounded)));
  }
}

StateLoan::~StateLoan() {
  const CaptureScope::Suspension the_cells_are_no_variables;
  for (; !values_.empty(); values_.pop_back()) values_.back().first->value = values_.back().second;
}

void StateLoan::add(State::Cell& cell, const Array& placeholder) {
  const CaptureScope::Suspension the_cells_are_no_variables;
  values_.emplace_back(&cell, cell.value);
  cell.value = placeholder;
}

void StateSwapper::on_state(const std::shared_ptr<State::Cell>& cell) {
  if (seen_.contains(cell.get())) return;
  static constinit ForkSafeMutex one_at_a_time;
  if (!swapped_.turn) swapped_.turn = std::unique_lock(one_at_a_time);
  StateLock lock(cell->mutex);
  // A state that the function made from traced values is its own business.
  const auto is_own = [&](const std::shared_ptr<Trace>& trace) {
    return trace->is_abstract() && !trace_.trace()->opened_after(*trace);
  };
  if (std::ranges::any_of(node_of(cell->value)->traces, is_own)) return;
  const Array placeholder = placeholder_for(enter(*cell), trace_);
  swapped_.states.push_back(
      {cell, std::move(lock), std::exchange(cell->value, placeholder), placeholder});
  seen_.insert(cell.get());
}

SwappedStates StateSwapper::finish() {
  const CaptureScope::Suspension the_cells_are_no_variables;
  for (SwappedState& state : swapped_.states)
    state.last = std::exchange(state.cell->value, state.original);
  return std::exchange(swapped_, {});
}

}  // namespace weft::detail
