#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

namespace weft::detail {

class State;
class Watchpoint;

// How many threads are in a CaptureScope or a WriteDetector. Nearly always none is, and a use need
// not be reported.
constinit inline std::atomic<int> open_capture_scopes = 0;
// Goes up by two as each of those scopes opens.
constinit inline std::atomic<uintptr_t> capture_clock = 0;

// The member by which a variable, such as an Array, takes part in what capture.h describes. It
// follows the variable and not its value: a copy has a watch of its own.
class Watch {
 public:
  constexpr Watch()
      : word_(std::is_constant_evaluated() ? 0 : capture_clock.load(std::memory_order_relaxed)) {}
  Watch(const Watch& source) : Watch() { source.before_read(); }
  Watch(Watch&& source) noexcept : Watch() {
    if (source.armed()) [[unlikely]]
      source.report_move();
  }
  Watch& operator=(const Watch&) = delete;
  ~Watch() {
    if (armed()) [[unlikely]]
      report_end();
  }

  void before_read() const {
    if (any_scope_open()) [[unlikely]]
      report_read();
  }
  void before_write() {
    if (armed() || any_scope_open()) [[unlikely]]
      report_write();
  }

  // Makes the variable the value of `state`, so that each use of it is a use of that.
  void belong_to(const State& state);

 private:
  static constexpr uintptr_t kArmed = 1;

  static bool any_scope_open() { return open_capture_scopes.load(std::memory_order_relaxed) != 0; }
  bool armed() const { return (word_ & kArmed) != 0; }

  void report_read() const;
  void report_write() noexcept;
  void report_move() noexcept;
  void report_end() noexcept;
  Watchpoint& arm() const;
  Watchpoint& watchpoint() const;

  // The time of the variable's birth, until a scope reads it; then kArmed and a Watchpoint's
  // address. Readers may be many, and use it atomically. Whoever changes the variable is alone.
  mutable uintptr_t word_;
};

}  // namespace weft::detail
