#pragma once

#include <utility>

namespace weft::detail {

// Names the function that the user called, for the errors and nodes made while it lives. Every
// public function opens one, and the outermost wins, so a composition never shows its parts.
class OpScope {
 public:
  // `name` must be a string literal.
  explicit OpScope(const char* name) : outer_(current_) {
    if (outer_ == nullptr) current_ = name;
  }
  OpScope(const OpScope&) = delete;
  OpScope& operator=(const OpScope&) = delete;
  ~OpScope() { current_ = outer_; }

  // Sets the enclosing scopes aside while it lives: around a user's callback, whose calls are
  // their own.
  class Suspension {
   public:
    Suspension() : outer_(std::exchange(current_, nullptr)) {}
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    ~Suspension() { current_ = outer_; }

   private:
    const char* outer_;
  };

  // Null outside any scope.
  static const char* current() { return current_; }

 private:
  static constinit inline thread_local const char* current_ = nullptr;
  const char* outer_;
};

}  // namespace weft::detail
