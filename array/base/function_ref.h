#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace weft::detail {

template <class Signature>
class FunctionRef;

// A reference to a function object: two words, and no allocation. The object must outlive the
// reference, so a lambda written in place serves only until the end of its full expression.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F>
    requires(!std::same_as<std::remove_cvref_t<F>, FunctionRef> &&
             std::is_invocable_r_v<Result, F&, Args...>)
  FunctionRef(F&& function)  // NOLINT(google-explicit-constructor)
      : object_(std::addressof(function)), call_(&call<std::remove_reference_t<F>>) {}

  Result operator()(Args... args) const { return call_(object_, std::forward<Args>(args)...); }

 private:
  template <class F>
  static Result call(const void* object, Args... args) {
    F& function = *static_cast<F*>(const_cast<void*>(object));
    return static_cast<Result>(function(std::forward<Args>(args)...));
  }

  const void* object_;
  Result (*call_)(const void*, Args...);
};

}  // namespace weft::detail
