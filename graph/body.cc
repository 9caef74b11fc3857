#include "weft/graph/body.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>

#include "weft/array/capture.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/tracing.h"
#include "weft/array/slice_scope.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/reverse.h"

namespace weft::detail {
namespace {

// Enclosing traces hear of each state first, so that its value is theirs.
class NestedSwapper final : public StateSwapper {
 public:
  struct Entrance {
    Array given;
    bool is_own_stream;
  };

  NestedSwapper(const ScopedTrace& trace, bool is_conditional)
      : StateSwapper(trace), is_conditional_(is_conditional) {
    const HiddenTraces outside(*trace.trace());
    const ScopedTrace* enclosing = ScopedTrace::innermost_abstract();
    if (enclosing != nullptr && enclosing->trace()->kind() == Trace::Kind::kBatching) {
      slice_ = SliceScope::current_id();
    }
  }

  void on_state(const std::shared_ptr<State::Cell>& cell) override {
    if (outer() != nullptr) outer()->on_state(cell);
    StateSwapper::on_state(cell);
  }

  void on_flag(const std::shared_ptr<bool>& flag) override {
    if (outer() != nullptr) outer()->on_flag(flag);
  }

  const std::vector<Entrance>& entrances() const { return entrances_; }

 private:
  Array enter(State::Cell& cell) override {
    if (cell.stream == nullptr) return entrances_.emplace_back(Entrance{cell.value, false}).given;
    const HiddenTraces outside(*trace().trace());
    const bool splits =
        cell.slice < slice_ || (is_conditional_ && !prim::can_wait_for(current_device()));
    const Array given = splits ? cell.stream->split(cell.value) : cell.stream->place(cell.value);
    return entrances_.emplace_back(Entrance{given, splits}).given;
  }

  bool is_conditional_;
  uint64_t slice_ = 0;  // Of the `vmap` that it is directly inside, if any.
  std::vector<Entrance> entrances_;
};

std::string name_of_leaf(std::string_view what, const std::string& name) {
  return name.empty() ? std::string(what) : message("leaf {:?} of {}", name, what);
}

}  // namespace

std::span<BodyStates::Entry> BodyStates::watch(Staging& staging, Runs runs,
                                               const std::function<void()>& function) {
  NestedSwapper swapper(staging.scope(), runs == Runs::kIfChosen);
  const auto writes_a_capture = [&] {
    const OpScope::Suspension callback;
    const WriteDetector writes;
    function();
    return writes.saw_write();
  };
  if (writes_a_capture() && runs != Runs::kOnce) {
    throw TraceError(
        "the function changed an array that it captured, which happens only once, as it is traced; "
        "make that array a part of the carry or the result");
  }
  auto [turn, states] = swapper.finish();
  turns_.push_back(std::move(turn));
  std::vector<Entry>& entries = entries_.emplace_back();
  for (size_t i = 0; i < states.size(); ++i) {
    const auto& [given, is_own_stream] = swapper.entrances()[i];
    entries.push_back({std::move(states[i]), given, is_own_stream});
  }
  return entries;
}

void BodyStates::end_tracing() {
  for (std::vector<Entry>& entries : entries_) {
    for (Entry& entry : entries) {
      if (!entry.swapped.is_written() || entry.is_own_stream) entry.swapped.lock.unlock();
    }
  }
  turns_.clear();
}

Leaves BodyStates::apply(const Primitive& primitive, LeafSpan operands) {
  StateLoan loan;
  for (const std::vector<Entry>& entries : entries_) {
    for (const Entry& entry : entries) {
      if (entry.swapped.lock && has_effect(primitive))
        loan.add(*entry.swapped.cell, entry.swapped.placeholder);
    }
  }
  return apply_again(primitive, operands, {});
}

void BodyStates::write_back(const Entry& entry, const Array& value) {
  if (!entry.is_own_stream) entry.swapped.cell->value = value;
}

Leaves as_plain_arrays(LeafSpan leaves) {
  Leaves plain;
  for (const Array& leaf : leaves) plain.push_back(ArrayLike(leaf).array());
  return plain;
}

Array as_flag(const ArrayLike& predicate, const char* what) {
  if (const Scalar* known = predicate.if_scalar())
    return prim::constant(known->as<bool>(), bool_, Device::cpu());
  const Array flag = predicate.array();
  if (flag.size() != 1) {
    throw ShapeError(message(
        "{} must have one element, got shape {}; use where to choose for each, or any or all", what,
        flag.shape()));
  }
  return prim::cast(prim::reshape(flag, {}), bool_);
}

void check_alike(std::string_view what, const NamedTree& a, const NamedTree& b) {
  for (const auto& [has, lacks] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (a.tree.names == b.tree.names) break;
    for (const std::string& name : has->tree.names) {
      if (std::ranges::count(lacks->tree.names, name) > 0) continue;
      throw ValueError(
          name.empty() ? message("{} is one array {}, but not {}", what, has->where, lacks->where)
                       : message("{} has the leaf {:?} {}, but not {}", what, name, has->where,
                                 lacks->where));
    }
  }
  if (a.tree.names != b.tree.names) {
    throw ValueError(
        message("{} has its leaves in one order {}, and in another {}", what, a.where, b.where));
  }
  for (size_t i = 0; i < a.tree.leaves.size(); ++i) {
    const Array& x = a.tree.leaves[i];
    const Array& y = b.tree.leaves[i];
    const auto difference = [&](const char* property, const auto& in_a, const auto& in_b) {
      return message("{} has {} {} {}, but {} {}", name_of_leaf(what, a.tree.names[i]), property,
                     in_a, a.where, in_b, b.where);
    };
    if (x.shape() != y.shape()) throw ShapeError(difference("shape", x.shape(), y.shape()));
    if (x.dtype() != y.dtype()) throw DTypeError(difference("dtype", x.dtype(), y.dtype()));
    if (x.device() != y.device())
      throw DeviceError(difference("device", x.device().name(), y.device().name()));
  }
}

Array next_state(const Array& state, const Array& next) {
  Array beside = prim::transfer(next, state.device());
  check_alike("the state of a cell or an optimizer", {{{state}, {""}}, "at the start"},
              {{{beside}, {""}}, "at the end"});
  return beside;
}

}  // namespace weft::detail
