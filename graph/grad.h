#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/derivation.h"
#include "weft/graph/tree.h"

// Transforms that turn a function into its derivative. That is by the first argument, or by those
// at the positions given, as in `grad<0, 1>(f)`, and then a tuple. Each of those arguments is a
// number or a tree of float arrays, and its derivative has the same form.
namespace weft {
namespace detail {

inline Array loss_in(Array result) { return result; }
template <class Extras>
Array loss_in(const std::pair<Array, Extras>& result) {
  return result.first;
}

template <class Value>
inline constexpr bool kIsLoss = requires(const Value& value) { detail::loss_in(value); };

// What each transform makes of a call.

struct ValueAndGradient {
  static constexpr bool kNeedsLoss = true;

  template <class Call, class Value>
  static std::pair<Value, typename Call::Gradient> of(Call& call, Value value) {
    auto gradient = call.arrange(call.finish({loss_in(value)}).gradient());
    return {std::move(value), std::move(gradient)};
  }
};

struct GradientAlone {
  static constexpr bool kNeedsLoss = true;

  template <class Call, class Value>
  static typename Call::Gradient of(Call& call, Value value) {
    return ValueAndGradient::of(call, std::move(value)).second;
  }
};

struct Jacobian {
  static constexpr bool kNeedsLoss = false;

  template <class Value, class Gradient>
  using Of = std::conditional_t<
      std::same_as<Tracked<Value>, Array>, Gradient,
      std::conditional_t<std::same_as<Gradient, Array>, Value, std::map<std::string, Gradient>>>;

  template <class Call, class Value>
  static Of<Value, typename Call::Gradient> of(Call& call, const Value& value) {
    const std::vector<std::vector<Array>> blocks = call.finish(leaves_of(value)).jacobians();
    auto next = blocks.begin();
    if constexpr (std::same_as<Value, Array>) {
      return call.arrange(*next);
    } else if constexpr (std::same_as<typename Call::Gradient, Array>) {
      return map_leaves(value,
                        [&](const Array&, const TreePath&) { return call.arrange(*next++); });
    } else {
      Of<Value, typename Call::Gradient> named;
      for_each_leaf(value, [&](const Array&, const TreePath& path) {
        named.emplace(path.name(), call.arrange(*next++));
      });
      return named;
    }
  }
};

template <class Outcome, class Function, class With>
class Differentiated {
  template <class... Arguments>
  using Call = typename With::template Call<Arguments...>;

 public:
  Differentiated(const char* name, Function function)
      : name_(name), function_(std::move(function)) {}

  template <class... Arguments, class Value = typename Call<Arguments...>::template Value<Function>>
  auto operator()(const Arguments&... arguments) const
      -> decltype(Outcome::of(std::declval<Call<Arguments...>&>(), std::declval<Value>())) {
    using Gradient = typename Call<Arguments...>::Gradient;
    using Outputs = std::conditional_t<Outcome::kNeedsLoss, Array, Value>;
    if constexpr (!WholeTrees<Gradient, Outputs>) {
      refuse_stray<Stray<Gradient, Outputs>>();
    } else if constexpr (Outcome::kNeedsLoss && !kIsLoss<Value>) {
      static_assert(kIsLoss<Value>,
                    "a loss must return a 0-d Array, or a std::pair of one and any extras: a C++ "
                    "number has no gradient, so return the Array in place of its item()");
      __builtin_unreachable();
    } else {
      Call<Arguments...> call(name_, arguments...);
      return Outcome::of(call, call.invoke(function_));
    }
  }

 private:
  const char* name_;
  Function function_;
};

}  // namespace detail

// The gradient of a function that returns a 0-d float array, or a `std::pair` of one and any
// extras.
template <size_t... kWith, class Function = detail::Ufunc>
detail::Differentiated<detail::GradientAlone, Function, detail::With<kWith...>> grad(
    Function function) {
  return {"grad", std::move(function)};
}

// The same, giving a pair of what the function returned and the gradient.
template <size_t... kWith, class Function = detail::Ufunc>
detail::Differentiated<detail::ValueAndGradient, Function, detail::With<kWith...>> value_and_grad(
    Function function) {
  return {"value_and_grad", std::move(function)};
}

// The derivative of each element of the result by each of the argument: its shape is the result's
// followed by the argument's. If one of the two is a tree, the Jacobian has its form; if both are,
// it is a map from the names of the result's leaves to trees like the argument.
template <size_t... kWith, class Function = detail::Ufunc>
detail::Differentiated<detail::Jacobian, Function, detail::With<kWith...>> jacobian(
    Function function) {
  return {"jacobian", std::move(function)};
}

// The Jacobian of the Jacobian.
template <size_t... kWith, class Function = detail::Ufunc>
auto hessian(Function function) {
  using Jacobian = decltype(jacobian<kWith...>(std::declval<Function>()));
  return detail::Differentiated<detail::Jacobian, Jacobian, detail::With<kWith...>>(
      "hessian", Jacobian("hessian", std::move(function)));
}

}  // namespace weft
