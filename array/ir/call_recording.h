#pragma once

#include <memory>
#include <utility>

#include "weft/array/base/op_scope.h"

namespace weft::detail {

// One call of a public function on a `variable`, as the graph shows it. See array/prim/call.h.
struct CallRecord;

// From `start` until it dies, says which call this thread's new nodes belong to.
class CallRecording {
 public:
  CallRecording() = default;
  CallRecording(const CallRecording&) = delete;
  CallRecording& operator=(const CallRecording&) = delete;
  ~CallRecording() {
    if (scope_ != nullptr) innermost_ = outer_;
  }

  // At most once. `scope` is that of the call, and outlives the recording.
  void start(const OpScope& scope, std::shared_ptr<CallRecord> call) {
    scope_ = &scope;
    call_ = std::move(call);
    outer_ = std::exchange(innermost_, this);
  }

  // Null where no variable is involved, and while the call's scope is suspended.
  static std::shared_ptr<CallRecord> current() {
    return innermost_ != nullptr && innermost_->scope_->is_current() ? innermost_->call_ : nullptr;
  }

 private:
  static constinit inline thread_local const CallRecording* innermost_ = nullptr;
  const OpScope* scope_ = nullptr;
  const CallRecording* outer_ = nullptr;
  std::shared_ptr<CallRecord> call_;
};

}  // namespace weft::detail
