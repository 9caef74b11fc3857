#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "weft/array/capture.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/state.h"
#include "weft/graph/jit.h"

namespace weft::detail {

// The plan of a function for one key, with the hidden states that it reads and writes.
class Specialization {
 public:
  struct HiddenState {
    std::shared_ptr<State::Cell> cell;
    Array placeholder;
    bool written = false;
  };
  struct Assumption {
    std::shared_ptr<bool> flag;
    bool before;
    bool after;
  };

  enum class Use : uint8_t {
    kPlain,        // It is planned at once, and the Function is not kept.
    kTransformed,  // It is applied as a Call, to arrays that transforms may track.
  };

  // Runs `body` on placeholders, and leaves every state as it found it. Returns null if the
  // function captured a tracked array, whose history it would lose, or if it cannot serve for that
  // use.
  static std::shared_ptr<const Specialization> trace(std::span<const Array> inputs,
                                                     const JitBody& body, Use use);

  // The closure's inputs are the arguments and then the states; its outputs are the results and
  // then the states that it writes.
  Specialization(Closure closure, Use use, std::vector<HiddenState> states,
                 std::vector<Assumption> assumptions, Captures captures,
                 std::shared_ptr<const void> form);

  // For plain use.
  const Plan& plan() const { return compiled_->plan(); }

  // Whether the function has to be traced again, since what it captured has changed.
  bool retired() const { return captures_.changed(); }

  // Does nothing if a flag has changed since the trace, or a state's shape, dtype or device. If it
  // throws, no state has changed.
  std::optional<JitResult> try_run(const JitArguments& arguments) const;

 private:
  static std::shared_ptr<Specialization> record(ScopedTrace& trace, std::span<const Array> inputs,
                                                const JitBody& body, Use use);

  std::vector<Array> run(std::span<const Array> inputs, std::span<const int> ending) const;

  std::unique_ptr<const CompiledClosure> compiled_;  // One of these two is null.
  Callee::Ref callee_;
  std::vector<HiddenState> states_;
  std::vector<Assumption> assumptions_;
  Captures captures_;
  std::shared_ptr<const void> form_;
  bool has_effect_;
};

}  // namespace weft::detail
