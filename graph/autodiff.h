#pragma once

#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

namespace weft {
namespace detail {

class Trace;

// Watches one call of a function, to differentiate it afterwards.
class Derivation {
 public:
  // `function` is the transform's name, for errors.
  explicit Derivation(const char* function);
  Derivation(const Derivation&) = delete;
  Derivation& operator=(const Derivation&) = delete;
  ~Derivation();

  // What to pass to the function in place of `argument`. Its leaves become the next inputs.
  template <Tree T>
  T track(const T& argument) {
    return map_leaves(argument,
                      [&](const Array& leaf, const TreePath&) { return track_leaf(leaf); });
  }
  template <Number N>
  Array track(N number) {
    return track_leaf(array(static_cast<double>(number)));
  }

  // Ends the watch, and returns the gradient of a scalar for each input.
  std::vector<Array> gradients(const Array& result);

 private:
  Array track_leaf(const Array& leaf);

  const char* function_;
  std::shared_ptr<Trace> trace_;
  std::vector<Array> inputs_;
};

// What a function receives for an argument that is differentiated, and so the type of its gradient.
template <class T>
using Tracked = std::conditional_t<Number<T>, Array, T>;

inline const Array& loss_in(const Array& result) { return result; }
template <class Extras>
const Array& loss_in(const std::pair<Array, Extras>& result) {
  return result.first;
}

// The types of a call in which arguments `kWith` are differentiated.
template <class Positions, class Arguments, size_t... kWith>
struct GradCall;
template <size_t... kPosition, class... Arguments, size_t... kWith>
struct GradCall<std::index_sequence<kPosition...>, std::tuple<Arguments...>, kWith...> {
  template <size_t kIndex>
  static constexpr bool kIsTracked = ((kIndex == kWith) || ...);

  using Passed = std::tuple<
      std::conditional_t<kIsTracked<kPosition>, Tracked<Arguments>, const Arguments&>...>;
  using Gradients = std::tuple<std::tuple_element_t<kWith, Passed>...>;
  using Gradient =
      std::conditional_t<sizeof...(kWith) == 1, std::tuple_element_t<0, Gradients>, Gradients>;
  template <class Function>
  using Value = std::remove_cvref_t<
      std::invoke_result_t<const Function&, const std::tuple_element_t<kPosition, Passed>&...>>;

  template <class Function>
  static std::pair<Value<Function>, Gradient> run(const char* name, const Function& function,
                                                  const Arguments&... arguments) {
    Derivation derivation(name);
    const Passed passed{pass<kPosition>(derivation, arguments)...};
    Value<Function> value = std::apply(function, passed);

    // The inputs were tracked from left to right, whatever the order of `kWith`.
    const std::vector<Array> leaves = derivation.gradients(loss_in(value));
    auto next = leaves.begin();
    const Passed all{fill<kPosition>(std::get<kPosition>(passed), next)...};
    return {std::move(value), Gradient(std::get<kWith>(all)...)};
  }

 private:
  template <size_t kIndex, class Argument>
  static std::tuple_element_t<kIndex, Passed> pass(Derivation& derivation,
                                                   const Argument& argument) {
    if constexpr (kIsTracked<kIndex>) {
      return derivation.track(argument);
    } else {
      return argument;
    }
  }

  template <size_t kIndex, class Argument, class Iterator>
  static std::tuple_element_t<kIndex, Passed> fill(const Argument& argument, Iterator& next) {
    if constexpr (kIsTracked<kIndex>) {
      return map_leaves(argument, [&](const Array&, const TreePath&) { return *next++; });
    } else {
      return argument;
    }
  }
};

template <class Function, size_t... kWith>
class ValueAndGrad {
  template <class... Arguments>
    requires((kWith < sizeof...(Arguments)) && ...)
  using Call = GradCall<std::index_sequence_for<Arguments...>, std::tuple<Arguments...>, kWith...>;

 public:
  ValueAndGrad(const char* name, Function function) : name_(name), function_(std::move(function)) {}

  template <class... Arguments>
  std::pair<typename Call<Arguments...>::template Value<Function>,
            typename Call<Arguments...>::Gradient>
  operator()(const Arguments&... arguments) const {
    return Call<Arguments...>::run(name_, function_, arguments...);
  }

 private:
  const char* name_;
  Function function_;
};

template <class Both>
class Grad {
 public:
  explicit Grad(Both both) : both_(std::move(both)) {}

  template <class... Arguments>
  typename std::invoke_result_t<const Both&, const Arguments&...>::second_type operator()(
      const Arguments&... arguments) const {
    return both_(arguments...).second;
  }

 private:
  Both both_;
};

template <class Function, size_t... kWith>
using ValueAndGradOf = std::conditional_t<sizeof...(kWith) == 0, ValueAndGrad<Function, 0>,
                                          ValueAndGrad<Function, kWith...>>;

// Lets an overloaded name such as `np::tanh` be given to a transform.
using Ufunc = Array (*)(const ArrayLike&);

}  // namespace detail

// A function that takes what `function` takes, and returns a pair of its value and its gradient.
//
// `function` returns a 0-d float array, or a `std::pair` of one and any extras. The gradient is
// with respect to the first argument, or those at `kWith`, and then a tuple if they are several.
// Each is a number or a tree of float arrays, and its gradient has the same form.
template <size_t... kWith, class Function = detail::Ufunc>
detail::ValueAndGradOf<Function, kWith...> value_and_grad(Function function) {
  return {"value_and_grad", std::move(function)};
}

// The same, returning the gradient alone: `auto [dw, dx] = grad<0, 1>(loss)(w, x)`.
template <size_t... kWith, class Function = detail::Ufunc>
detail::Grad<detail::ValueAndGradOf<Function, kWith...>> grad(Function function) {
  return detail::Grad(detail::ValueAndGradOf<Function, kWith...>("grad", std::move(function)));
}

}  // namespace weft
