#pragma once

#include <memory>
#include <utility>

#include "weft/array/base/settings.h"

namespace weft::detail {

// One call of a public function on a `variable`, as the graph shows it. See array/prim/call.h.
struct CallRecord;

// Names the function that the user called, for the errors and nodes made while it lives. Every
// public function opens one, and the outermost wins, so a composition never shows its parts.
class OpScope {
 public:
  // `name` must be a string literal.
  explicit OpScope(const char* name) : name_(name), outer_(outermost_) {
    if (outer_ == nullptr) outermost_ = this;
  }
  // Also gives the function's operands and attributes. They go into the graph if one is being
  // recorded, and whatever the function makes goes on the device that they are on.
  template <class... Arguments>
  OpScope(const char* name, const Arguments&... arguments) : OpScope(name) {
    follow_operands(device_, arguments...);
    if (outer_ == nullptr) call_ = describe_call(*this, arguments...);
  }
  OpScope(const OpScope&) = delete;
  OpScope& operator=(const OpScope&) = delete;
  ~OpScope() { outermost_ = outer_; }

  // Sets the enclosing scopes aside while it lives: around a user's callback, whose calls are
  // their own.
  class Suspension {
   public:
    Suspension() : outer_(std::exchange(outermost_, nullptr)) {}
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    ~Suspension() { outermost_ = outer_; }

   private:
    const OpScope* outer_;
  };

  // Both are null outside any scope, and the second also where no variable is involved.
  static const char* current() { return outermost_ != nullptr ? outermost_->name_ : nullptr; }
  static std::shared_ptr<CallRecord> current_call() {
    return outermost_ != nullptr ? outermost_->call_ : nullptr;
  }

 private:
  static constinit inline thread_local const OpScope* outermost_ = nullptr;
  const char* name_;
  const OpScope* outer_;
  std::shared_ptr<CallRecord> call_;
  BackendChoice device_;
};

}  // namespace weft::detail
