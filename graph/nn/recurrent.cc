#include "weft/graph/nn/recurrent.h"

#include <string>

#include "weft/array/prim.h"
#include "weft/graph/loops.h"
#include "weft/graph/nn/functions.h"
#include "weft/graph/nn/support.h"

namespace weft {
namespace detail {
namespace {

using States = Recurrence::States;

Array tanh(const Array& x) { return prim::map(ScalarOp::kTanh, x); }

// Part `index` of those, each as wide as the state, that lie side by side in `gates`.
Array gate(const Array& gates, int index, const States& states) {
  const int64_t width = states[0].shape(-1);
  return prim::slice_axis(gates, gates.ndim() - 1, index * width, (index + 1) * width);
}

States lstm_step(const Array& from_input, const Array& from_hidden, const States& states) {
  const auto part = [&](int i) {
    return gate(from_input, i, states) + gate(from_hidden, i, states);
  };
  const Array cell = nn::sigmoid(part(1)) * states[1] + nn::sigmoid(part(0)) * tanh(part(2));
  return {nn::sigmoid(part(3)) * tanh(cell), cell};
}

States gru_step(const Array& from_input, const Array& from_hidden, const States& states) {
  const auto opening = [&](int i) {
    return nn::sigmoid(gate(from_input, i, states) + gate(from_hidden, i, states));
  };
  const Array proposal =
      tanh(gate(from_input, 2, states) + opening(0) * gate(from_hidden, 2, states));
  return {proposal + opening(1) * (states[0] - proposal)};
}

}  // namespace

Recurrence::Recurrence(CellBase& cell, int64_t gates, int64_t input_size, int64_t hidden_size,
                       const nn::RecurrentOptions& options)
    : options(options), hidden_size(at_least(1, "hidden_size", hidden_size)) {
  const int directions = options.bidirectional ? 2 : 1;
  const int64_t rows = checked_multiply(gates, hidden_size);
  for (int64_t i = 0; i < directions * at_least(1, "num_layers", options.num_layers); ++i) {
    const auto make = [&](const char* kind, const Shape& shape) {
      const std::string name =
          message("{}_l{}{}", kind, i / directions, i % directions == 1 ? "_reverse" : "");
      return &cell.parameter(name, initial_weights(shape, hidden_size));
    };
    const int64_t inputs =
        i < directions ? at_least(1, "input_size", input_size) : directions * hidden_size;
    Weights& made = weights.emplace_back(
        Weights{make("weight_ih", {rows, inputs}), make("weight_hh", {rows, hidden_size})});
    if (!options.bias) continue;
    made.input_bias = make("bias_ih", {rows});
    made.hidden_bias = make("bias_hh", {rows});
  }
}

Array Recurrence::rest(const Array& x) const {
  if (x.ndim() != 2 && x.ndim() != 3) {
    throw ShapeError(message("a sequence must have two or three axes, got shape {}", x.shape()));
  }
  Shape shape = {std::ssize(weights), hidden_size};
  if (x.ndim() == 3) shape.insert_at(1, x.shape(options.batch_first ? 0 : 1));
  const DType dtype = promote(prim::float_for(x), weights[0].input->dtype());
  return prim::broadcast(prim::constant(0, dtype, x.device()), shape);
}

std::pair<Array, States> Recurrence::run(const CellBase& cell, Step step, const Array& x,
                                         const States& starts) const {
  const Array model = rest(x);
  for (const Array& start : starts) {
    if (start.shape() == model.shape()) continue;
    throw ShapeError(message("a state must have shape {}, got {}", model.shape(), start.shape()));
  }
  const auto project = [&](const Array& rows, const Array* weight, const Array* bias) {
    const Array product =
        dense(cell.for_product(rows), cell.for_product(*weight), if_present(bias));
    return prim::cast(product, model.dtype());
  };
  const auto reordered = [&](const Array& sequence) {
    return options.batch_first && x.ndim() == 3 ? prim::swap_axes(sequence, 0, 1) : sequence;
  };

  const size_t directions = options.bidirectional ? 2 : 1;
  Array sequence = reordered(x);
  std::vector<Array> outputs;
  std::vector<std::vector<Array>> ends(starts.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weights& own = weights[i];
    States first;
    for (const Array& start : starts) first.push_back(prim::cast(start(i), model.dtype()));
    const auto body = [&](const States& states, const Array& from_input) {
      const States next = step(from_input, project(states[0], own.hidden, own.hidden_bias), states);
      return std::pair(next, next[0]);
    };
    const auto [last, hidden] = scan(body, first, project(sequence, own.input, own.input_bias),
                                     {.reverse = i % directions == 1});
    for (size_t j = 0; j < last.size(); ++j) ends[j].push_back(prim::insert_axis(last[j], 0));
    outputs.push_back(hidden);
    if (outputs.size() == directions)
      sequence = prim::concatenate(std::exchange(outputs, {}), x.ndim() - 1);
  }
  States states;
  for (const std::vector<Array>& layers : ends) states.push_back(prim::concatenate(layers, 0));
  return {reordered(sequence), states};
}

}  // namespace detail

namespace nn {

using namespace detail;

Lstm::Lstm(Int input_size, Int hidden_size, const Options& options)
    : recurrence_(*this, /*gates=*/4, input_size, hidden_size, options) {}

std::tuple<Array, Array, Array> Lstm::construct(const Array& x) const {
  const OpScope scope("Lstm");
  return construct(x, recurrence_.rest(x), recurrence_.rest(x));
}

std::tuple<Array, Array, Array> Lstm::construct(const Array& x, const Array& hidden,
                                                const Array& cell) const {
  const OpScope scope("Lstm");
  const auto [outputs, states] = recurrence_.run(*this, lstm_step, x, {hidden, cell});
  return {outputs, states[0], states[1]};
}

Gru::Gru(Int input_size, Int hidden_size, const Options& options)
    : recurrence_(*this, /*gates=*/3, input_size, hidden_size, options) {}

std::tuple<Array, Array> Gru::construct(const Array& x) const {
  const OpScope scope("Gru");
  return construct(x, recurrence_.rest(x));
}

std::tuple<Array, Array> Gru::construct(const Array& x, const Array& hidden) const {
  const OpScope scope("Gru");
  const auto [outputs, states] = recurrence_.run(*this, gru_step, x, {hidden});
  return {outputs, states[0]};
}

}  // namespace nn
}  // namespace weft
