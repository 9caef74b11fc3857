#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "weft/array/base/fork.h"
#include "weft/array/handle.h"

// What a function under `jit` may use and change besides its arguments: a cell's parameters and
// training flag, an optimizer's moments, a generator's counter. A change to a captured array
// retires the plan, but these are read afresh by each run of it, and written back.
namespace weft::detail {

// An array that plans treat as a hidden input and output. A copy is a new one with the same value.
// It copies a value from memory that its owner may change.
class State {
 public:
  // What a loop needs to know of the state of a random generator.
  struct Stream {
    // The state, on the device where the next draw would leave it.
    Array (*place)(const Array& state);
    // The start of an independent stream, on the context's device. It advances `state`.
    Array (*split)(Array& state);
  };

  struct Cell {
    Array value;
    const Stream* stream = nullptr;
    uint64_t slice = 0;      // The SliceScope in which it was made.
    bool is_orphan = false;  // The State is gone.
    // Held by a plan that writes the value, and by a trace, during which it is a placeholder.
    ForkSafeMutex mutex;
  };

  explicit State(const Array& value = Array(), const Stream* stream = nullptr);
  State(const State& other) : State(other.get(), other.cell_->stream) {}
  State& operator=(const State& other);
  ~State() { cell_->is_orphan = true; }

  Array get() const;
  void set(const Array& value);

  // Replaces the value with `change(value)`, atomically, and returns the old one.
  template <class Change>
  Array exchange(const Change& change) {
    const std::lock_guard lock(expose().mutex);
    return std::exchange(cell_->value, change(cell_->value));
  }

  // Declares that the calling thread is about to use the value, and returns where it lives. That
  // address never changes, so a reference may be kept: each use through it declares itself.
  Cell& expose() const;

 private:
  std::shared_ptr<Cell> cell_;
  std::shared_ptr<const void> birthplace_;  // Lets a SliceScope see that this outlives it.
  Watch lifetime_;
};

// A bool that decides what a traced function does. A plan is used only while the flags that its
// trace read still have the values that they had, and leaves them as the trace did.
class Flag {
 public:
  explicit Flag(bool value) : value_(std::make_shared<bool>(value)) {}
  Flag(const Flag& other) : Flag(*other.value_) {}
  Flag& operator=(const Flag&) = delete;

  bool get() const;
  void set(bool value);

 private:
  void expose() const;

  std::shared_ptr<bool> value_;
  Watch lifetime_;
};

// While it lives, hears of the states and flags that this thread uses.
class StateObserver {
 public:
  StateObserver();
  StateObserver(const StateObserver&) = delete;
  StateObserver& operator=(const StateObserver&) = delete;

  virtual void on_state(const std::shared_ptr<State::Cell>& cell) = 0;
  virtual void on_flag(const std::shared_ptr<bool>& flag) = 0;

 protected:
  ~StateObserver();

  StateObserver* outer() const { return outer_; }

 private:
  StateObserver* outer_;
};

}  // namespace weft::detail
