#pragma once

#include <atomic>

#include "weft/array/base/op_scope.h"
#include "weft/array/base/settings.h"
#include "weft/array/ir/call_recording.h"
#include "weft/array/prim/call.h"  // IWYU pragma: export

namespace weft::detail {

// The three scopes that a function of arrays opens. One names it, one puts whatever it makes on the
// device of its operands, and one adds it to the graph if an operand descends from a variable.
//
//   const CallScope scope("mean", a, Attribute("axis", axis));
//
// For a function in ops/, `scope_of::mean(a, axis)` makes this from the declaration.
class CallScope {
 public:
  template <class... Arguments>
  CallScope(const char* function, const Arguments&... arguments) : name_(function) {
    if (any_gpu_opened.load(std::memory_order_relaxed)) follow_operands(arguments...);
    if (any_variable_made.load(std::memory_order_relaxed)) record(arguments...);
  }

 private:
  template <class... Arguments>
  void follow_operands(const Arguments&... arguments) {
    if (const Array* operand = find_among(has_a_device, arguments...)) {
      device_.choose(backend_of(operand->device()));
    }
  }

  template <class... Arguments>
  [[gnu::noinline]] void record(const Arguments&... arguments) {
    if (!name_.is_current() || find_among(involves_variable, arguments...) == nullptr) return;
    CallRecord call;
    (add_argument(call, arguments), ...);
    recording_.start(name_, finish_call(std::move(call)));
  }

  OpScope name_;
  BackendChoice device_;
  CallRecording recording_;
};

}  // namespace weft::detail
