#pragma once

#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/base/fork.h"
#include "weft/array/ir/trace.h"
#include "weft/array/state.h"

// What `jit`, loops and branches share in tracing a user's function.
namespace weft::detail {

using StateLock = std::unique_lock<ForkSafeMutex>;

// What the function is passed for `argument`. A number stays weak, and one that was rounded brings
// its other digits along, so this appends one or two placeholders.
Array pass_placeholder(const Array& argument, const ScopedTrace& trace,
                       std::vector<Array>& placeholders);

// Appends the arrays that those stand for.
void append_inputs(const Array& argument, std::vector<Array>& inputs);

// A state that a traced function has used.
struct SwappedState {
  // Whether the function has changed it. One that died with the call would be made anew by the
  // next, and so keeps its first value.
  bool is_written() const { return !cell->is_orphan && node_of(last) != node_of(placeholder); }

  std::shared_ptr<State::Cell> cell;
  StateLock lock;
  Array original;
  Array placeholder;
  Array last = {};  // What the function left there.
};

struct SwappedStates {
  // States are met in no fixed order, so two traces that each held some could wait for each other.
  StateLock turn;
  std::vector<SwappedState> states;
};

// A plan writes its states back only when it ends. While this lives they hold spent placeholders,
// so that a host function which uses one gets an error, and not a stale value.
class StateLoan {
 public:
  StateLoan() = default;
  StateLoan(const StateLoan&) = delete;
  StateLoan& operator=(const StateLoan&) = delete;
  ~StateLoan();

  // The caller holds the cell's lock.
  void add(State::Cell& cell, const Array& placeholder);

 private:
  std::vector<std::pair<State::Cell*, Array>> values_;
};

// Puts a placeholder in each state as the function comes to it, and keeps other threads out of it.
class StateSwapper : public StateObserver {
 public:
  void on_state(const std::shared_ptr<State::Cell>& cell) override;

  // Puts the values back, and hands over the locks.
  SwappedStates finish();

 protected:
  explicit StateSwapper(const ScopedTrace& trace) : trace_(trace) {}
  ~StateSwapper() { finish(); }

  // The value that the placeholder stands for. The state is locked.
  virtual Array enter(State::Cell& cell) { return cell.value; }

  const ScopedTrace& trace() const { return trace_; }

 private:
  const ScopedTrace& trace_;
  SwappedStates swapped_;
  std::unordered_set<const State::Cell*> seen_;
};

}  // namespace weft::detail
