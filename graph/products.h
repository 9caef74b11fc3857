#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/derivation.h"
#include "weft/graph/tree.h"

// Products of a function's Jacobian with a vector, which never build the Jacobian. Every argument
// is differentiated, and is a number or a tree of float arrays. The result is any tree.
namespace weft {
namespace detail {

template <class Function, class... Arguments>
using ResultOn =
    std::remove_cvref_t<std::invoke_result_t<const Function&, const Tracked<Arguments>&...>>;

// A call with all of its arguments tracked, and its derivative.
template <class Function, class... Arguments>
struct Linearized {
  Linearized(const char* name, const Function& function, const Arguments&... arguments)
      : Linearized(Derivation(name), function, arguments...) {}

  std::tuple<Tracked<Arguments>...> passed;
  ResultOn<Function, Arguments...> value;
  Derivative derivative;

 private:
  Linearized(Derivation&& derivation, const Function& function, const Arguments&... arguments)
      : passed{derivation.track(arguments)...},
        value(std::apply(function, std::as_const(passed))),
        derivative(derivation.finish(leaves_of(value))) {}
};

// The leaves of a tangent or cotangent, which may be given as a number.
template <class T>
std::vector<Array> changes_in(const T& change) {
  if constexpr (Number<T>) {
    const ScopedContext host({.device = Device::cpu()});
    return {array(change, float64)};
  } else {
    return leaves_of(change);
  }
}

}  // namespace detail

// Maps a cotangent, in the form of a function's result, to a tuple of one for each argument. It may
// be called any number of times.
template <class... Arguments>
class Pullback {
 public:
  Pullback(detail::Derivative derivative, std::tuple<Arguments...> arguments)
      : derivative_(std::move(derivative)), arguments_(std::move(arguments)) {}

  template <class Cotangent>
  std::tuple<Arguments...> operator()(const Cotangent& cotangent) const {
    return detail::with_leaves(arguments_, derivative_.pull(detail::changes_in(cotangent)));
  }

 private:
  detail::Derivative derivative_;
  std::tuple<Arguments...> arguments_;
};

// Reverse mode: a pair of `function(arguments...)` and its Pullback.
template <class Function = detail::Ufunc, class... Arguments>
std::pair<detail::ResultOn<Function, Arguments...>, Pullback<detail::Tracked<Arguments>...>> vjp(
    Function function, const Arguments&... arguments) {
  using Trees = std::tuple<detail::Tracked<Arguments>..., detail::ResultOn<Function, Arguments...>>;
  if constexpr (detail::WholeTrees<Trees>) {
    detail::Linearized<Function, Arguments...> call("vjp", function, arguments...);
    return {std::move(call.value), {std::move(call.derivative), std::move(call.passed)}};
  } else {
    detail::refuse_stray<detail::Stray<Trees>>();
  }
}

// Forward mode: a pair of `function(arguments...)` and its derivative along `tangents`.
template <class Function = detail::Ufunc, class... Arguments, class... Tangents>
std::pair<detail::ResultOn<Function, Arguments...>, detail::ResultOn<Function, Arguments...>> jvp(
    Function function, const std::tuple<Arguments...>& arguments,
    const std::tuple<Tangents...>& tangents) {
  using Trees = std::tuple<detail::Tracked<std::remove_cvref_t<Arguments>>...,
                           detail::Tracked<std::remove_cvref_t<Tangents>>...,
                           detail::ResultOn<Function, Arguments...>>;
  if constexpr (detail::WholeTrees<Trees>) {
    const auto call = std::apply(
        [&](const auto&... each) {
          return detail::Linearized<Function, std::remove_cvref_t<Arguments>...>("jvp", function,
                                                                                 each...);
        },
        arguments);
    std::vector<Array> changes;
    const auto add = [&](const std::vector<Array>& more) {
      changes.insert(changes.end(), more.begin(), more.end());
    };
    std::apply([&](const auto&... each) { (add(detail::changes_in(each)), ...); }, tangents);
    return {call.value, detail::with_leaves(call.value, call.derivative.push(changes))};
  } else {
    detail::refuse_stray<detail::Stray<Trees>>();
  }
}

}  // namespace weft
