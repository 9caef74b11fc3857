#pragma once

#include <utility>

namespace weft::detail {

// Names the function that the user called, for the errors and nodes made while it lives. Every
// public function opens one, and the outermost wins, so a composition never shows its parts.
class OpScope {
 public:
  // `name` must be a string literal.
  explicit OpScope(const char* name) : name_(name), outer_(outermost_) {
    if (outer_ == nullptr) outermost_ = this;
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

  // The name of the scope that wins, or null outside any.
  static const char* current() { return outermost_ != nullptr ? outermost_->name_ : nullptr; }
  bool is_current() const { return outermost_ == this; }

 private:
  static constinit inline thread_local const OpScope* outermost_ = nullptr;
  const char* name_;
  const OpScope* outer_;
};

}  // namespace weft::detail
