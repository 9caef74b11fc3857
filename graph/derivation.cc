#include "weft/graph/derivation.h"

#include <algorithm>
#include <utility>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/prim/traced_number.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/batching.h"
#include "weft/graph/rules/forward.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/reverse.h"

namespace weft::detail {

struct Derivative::Record {
  const char* function;
  Tape tape;
  std::vector<Array> inputs;
  std::vector<Array> arguments;  // What `inputs` were given as. A number's input is wider.
  std::vector<Array> outputs;
};

namespace {

// One that was given as a number is still on the CPU.
std::vector<Array> checked_changes(const char* what, std::span<const Array> changes,
                                   std::span<const Array> of) {
  if (changes.size() != of.size()) {
    throw ValueError(
        message("expected a {} for each of {} arrays, got {}", what, of.size(), changes.size()));
  }
  std::vector<Array> placed(changes.begin(), changes.end());
  for (size_t i = 0; i < of.size(); ++i) {
    if (changes[i].shape() != of[i].shape()) {
      throw ShapeError(message("the {} for an array of shape {} has shape {}", what, of[i].shape(),
                               changes[i].shape()));
    }
    if (of[i].ndim() == 0 && changes[i].device() != of[i].device()) {
      placed[i] = prim::cast(changes[i], of[i].dtype()).to(of[i].device());
    }
  }
  return placed;
}

Tangent seed_for(const Array& input, const Array& change) {
  return Tangent::seed(prim::detach(prim::cast(change, input.dtype())));
}

bool has_while_loop(const Tape& tape) {
  const auto is_while = [](const Primitive& primitive) {
    return is<Loop>(primitive) && std::get<Loop>(primitive).is_while;
  };
  const auto holds_one = [&](const Callee::Ref& callee) {
    return any_equation(callee->function(),
                        [&](const auto& equation) { return is_while(equation.primitive); });
  };
  return std::ranges::any_of(tape, [&](const TapeEntry& entry) {
    const Primitive& primitive = entry.recipe->primitive();
    return is_while(primitive) || std::ranges::any_of(callees_of(primitive), holds_one);
  });
}

int64_t total_size(std::span<const Array> arrays) {
  int64_t size = 0;
  for (const Array& array : arrays) size += array.size();
  return size;
}

// Applies a linear map to each unit change of `from[varied]`. The results have a first axis for
// that.
template <class Linear>
std::vector<Array> on_unit_changes(const Linear& linear, std::span<const Array> from,
                                   size_t varied) {
  const auto with_one_change = [&](std::span<const Array> change) {
    std::vector<Array> changes;
    for (const Array& array : from) changes.push_back(zeros_like(array));
    changes[varied] = change[0];
    return linear(changes);
  };
  const Array& array = from[varied];
  const Array positions = prim::iota(array.size(), array.device());
  const Array units = prim::cast(positions == prim::insert_axis(positions, 1), array.dtype());
  const Array batch = prim::reshape(units, prepended(array.size(), array.shape()));
  if (array.size() != 1) return map_over_first_axis(with_one_change, {&batch, 1}, array.size());
  const Array only = prim::reshape(batch, array.shape());
  std::vector<Array> results = with_one_change({&only, 1});
  for (Array& result : results) result = prim::insert_axis(result, 0);
  return results;
}

}  // namespace

std::vector<Array> Derivative::pull(std::span<const Array> cotangents) const& {
  return Derivative(std::make_shared<Record>(*record_)).pull(cotangents);
}

std::vector<Array> Derivative::pull(std::span<const Array> cotangents) && {
  if (record_.use_count() > 1) return std::as_const(*this).pull(cotangents);
  const OpScope scope(record_->function);
  const std::vector<Array> seeds = checked_changes("cotangent", cotangents, record_->outputs);
  std::vector<Array> pulled =
      pull_back(std::move(record_->tape), record_->inputs, record_->outputs, seeds);
  for (size_t i = 0; i < pulled.size(); ++i)
    pulled[i] = prim::cast(pulled[i], record_->arguments[i].dtype());
  return pulled;
}

std::vector<Array> Derivative::gradient() && {
  const OpScope scope(record_->function);
  const Array& result = record_->outputs[0];
  if (result.ndim() != 0) {
    throw ShapeError(message("the function must return a scalar, got shape {}", result.shape()));
  }
  if (!is_float(result.dtype())) {
    throw DTypeError(message("the function must return a float, got {}", result.dtype()));
  }
  const Array seed = prim::constant(1, result.dtype(), result.device());
  return std::move(*this).pull({&seed, 1});
}

std::vector<Array> Derivative::push(std::span<const Array> tangents) const {
  const OpScope scope(record_->function);
  const std::vector<Array> changes = checked_changes("tangent", tangents, record_->inputs);
  Tangents seeds;
  for (size_t i = 0; i < changes.size(); ++i)
    seeds.push_back(seed_for(record_->inputs[i], changes[i]));
  return values_of(push_along(record_->tape, record_->inputs, seeds, record_->outputs),
                   record_->outputs);
}

std::vector<std::vector<Array>> Derivative::jacobians() const {
  const OpScope scope(record_->function);
  const std::vector<Array>& inputs = record_->inputs;
  const std::vector<Array>& outputs = record_->outputs;
  const auto is_complex_array = [](const Array& x) { return is_complex(x.dtype()); };
  if (std::ranges::any_of(inputs, is_complex_array) ||
      std::ranges::any_of(outputs, is_complex_array)) {
    throw DTypeError(
        "arguments and results must be real; pass and return the real and imag of a complex one");
  }
  std::vector<std::vector<Array>> blocks(outputs.size(), std::vector<Array>(inputs.size()));
  const auto set = [&](size_t output, size_t input, const Array& block) {
    Shape shape = outputs[output].shape();
    shape.append(inputs[input].shape());
    blocks[output][input] = prim::reshape(block, shape);
  };
  // The work grows with the number of unit changes, so they are made on the smaller side.
  if (total_size(inputs) < total_size(outputs) || has_while_loop(record_->tape)) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto columns =
          on_unit_changes([&](const auto& changes) { return push(changes); }, inputs, i);
      for (size_t o = 0; o < outputs.size(); ++o)
        set(o, i, prim::move_axis(columns[o], 0, outputs[o].ndim()));
    }
  } else {
    for (size_t o = 0; o < outputs.size(); ++o) {
      const auto rows =
          on_unit_changes([&](const auto& changes) { return pull(changes); }, outputs, o);
      for (size_t i = 0; i < inputs.size(); ++i) set(o, i, rows[i]);
    }
  }
  return blocks;
}

Derivation::Derivation(const char* function)
    : function_(function), trace_(std::make_unique<ScopedTrace>(Trace::Kind::kReverse)) {}

Derivation::Derivation(const char* function, std::vector<Array> tangents)
    : function_(function),
      forward_(std::make_unique<ForwardTrace>()),
      tangents_(std::move(tangents)) {}

Derivation::~Derivation() = default;

Array Derivation::track_leaf(const ArrayLike& leaf) {
  const OpScope scope(function_);
  const Array& argument = arguments_.emplace_back(leaf.array());
  if (!is_inexact(argument.dtype())) {
    throw DTypeError(
        message("can only differentiate with respect to floats, got {}; convert it with astype",
                argument.dtype()));
  }
  const bool is_rounded = (prim::is_number(leaf) || prim::has_more_digits(leaf)) &&
                          argument.dtype() == float32 &&
                          prim::widest_float(argument.device()) == float64;
  const Array given = is_rounded ? leaf.array(float64) : argument;
  const Array& input = inputs_.emplace_back(start(given));
  if (!is_rounded) return input;
  // A number takes the default dtype, but keeps its digits for when it meets a float64.
  Array rounded = prim::cast(input, float32);
  prim::set_unrounded(rounded, input);
  return rounded;
}

Array Derivation::start(const Array& input) const {
  if (trace_) return Array(start_tracking(node_of(input), trace_->trace()));
  if (inputs_.size() >= tangents_.size()) return input;  // `push_through` reports that.
  const Array change = checked_changes("tangent", {&tangents_[inputs_.size()], 1}, {&input, 1})[0];
  return forward_->track(input, seed_for(input, change));
}

std::vector<Array> Derivation::push_through(const std::function<std::vector<Array>()>& call) {
  {
    const OpScope scope(function_);
    checked_changes("tangent", std::exchange(tangents_, {}), std::exchange(inputs_, {}));
  }
  const std::vector<Array> outputs = call();
  return values_of(forward_->take_tangents(outputs), outputs);
}

Derivative Derivation::finish(std::vector<Array> outputs) {
  return Derivative(std::make_shared<Derivative::Record>(Derivative::Record{
      function_, trace_->close(), std::move(inputs_), std::move(arguments_), std::move(outputs)}));
}

}  // namespace weft::detail
