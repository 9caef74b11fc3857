#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <new>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/function_ref.h"
#include "weft/array/cpu/codegen/policy.h"

namespace weft::detail::cpu::codegen {

// In the units of `threads_for`: what it costs the interpreter to start a pass, and one loop of it.
inline constexpr int64_t kWorkToStartPass = 2400;
inline constexpr int64_t kWorkToStartStep = 200;

// How much work the interpreter must have to do before a program of that length is generated. It is
// five times the cost of generating, so that no call becomes slower by more than a fifth.
constexpr int64_t work_to_earn(int64_t instructions) {
#ifdef __wasm__
  return 5 * (1'500'000 + 6000 * instructions);
#else
  return 5 * (600'000 + 5000 * instructions);
#endif
}

// Counts the interpreter's work on one kernel, and holds its generated form once that is earned.
// Threads may share it: while one generates, the others go on interpreting.
template <class Generated>
class Tiering {
 public:
  // Returns null if it cannot, and is then not called again.
  using Generate = FunctionRef<std::unique_ptr<const Generated>(const Target&)>;

  // Without `gains`, the interpreter is expected to be faster.
  explicit Tiering(int64_t instructions, bool gains = true)
      : threshold_(gains ? work_to_earn(instructions) : INT64_MAX) {}

  // Null if the interpreter is to do `work`. `later_work` is certain to follow it.
  const Generated* find(int64_t work, Generate generate, int64_t later_work = 0) const {
    const Policy chosen = policy();
    if (chosen == Policy::kNever) return nullptr;
    State state = state_.load(std::memory_order_acquire);
    if (state != State::kCounting) return state == State::kDone ? generated_.get() : nullptr;
    const int64_t done = work_.fetch_add(work, std::memory_order_relaxed) + work;
    const bool is_earned = chosen == Policy::kAlways || done + later_work >= threshold_;
    if (!is_earned || !state_.compare_exchange_strong(state, State::kGenerating)) return nullptr;
    try {
      // Constants are rounded as they are written.
      const StandardFloatMode mode;
      if (const std::optional<Target> target = native_target()) generated_ = generate(*target);
    } catch (const std::bad_alloc&) {
      // The interpreter needs no memory, and an earlier kernel may have written over an input.
      state_.store(State::kCounting, std::memory_order_release);
      return nullptr;
    } catch (...) {
      state_.store(State::kCounting, std::memory_order_release);
      throw;
    }
    state_.store(State::kDone, std::memory_order_release);
    return generated_.get();
  }

  // After `find` has returned it.
  const Generated* generated() const { return generated_.get(); }

  bool has_failed() const {
    return state_.load(std::memory_order_acquire) == State::kDone && generated_ == nullptr;
  }

 private:
  enum class State : uint8_t { kCounting, kGenerating, kDone };

  const int64_t threshold_;
  mutable std::atomic<int64_t> work_ = 0;
  mutable std::atomic<State> state_ = State::kCounting;
  mutable std::unique_ptr<const Generated> generated_;
};

}  // namespace weft::detail::cpu::codegen
