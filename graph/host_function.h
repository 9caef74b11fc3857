#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

// Your own C++, as a part of a computation.
namespace weft {

struct HostFunctionOptions {
  KeywordsOnly _ = KeywordsOnly();
  Ints shape = {};                    // Of the result.
  std::optional<DType> dtype = none;  // By default, the default float dtype.
};

namespace detail {

struct ResultType {
  Shape shape;
  DType dtype;
  std::string leaf = {};  // Its name, if the result is a tree.
};
using HostBody = std::function<std::vector<ArrayLike>(std::span<const Array>)>;

// `body` is kept for as long as a plan may call it.
std::vector<Array> host_function_leaves(HostBody body, std::span<const Array> arguments,
                                        std::span<const ResultType> results);

ResultType result_type_of(const HostFunctionOptions& options);

template <class Function, class Result>
class OnHost {
 public:
  OnHost(Function function, Result form, std::vector<ResultType> types)
      : function_(std::make_shared<const Function>(std::move(function))),
        form_(std::move(form)),
        types_(std::move(types)) {}

  template <class... Arguments>
  Result operator()(const Arguments&... arguments) const {
    std::vector<Array> leaves;
    (append_leaves(arguments, leaves), ...);
    const auto body = [function = function_, ... forms = kept(arguments)](
                          [[maybe_unused]] std::span<const Array> values) {
      const std::tuple passed{unflatten_next(forms, values)...};
      return results_of(*function, passed);
    };
    return with_leaves(form_, host_function_leaves(body, leaves, types_));
  }

 private:
  template <class T>
  static std::decay_t<const T> kept(const T& argument) {
    if constexpr (Tree<T>) {
      return form_of(argument);
    } else {
      return argument;
    }
  }

  // Wrapped, so that a tuple among the arguments stays one argument.
  template <class T>
  static std::optional<T> unflatten_next(const T& form, std::span<const Array>& values) {
    return substitute(form, values);
  }

  template <class Passed>
  static std::vector<ArrayLike> results_of(const Function& function, const Passed& passed) {
    const auto call = [&](const auto&... each) { return function(*each...); };
    using Returned = decltype(std::apply(call, passed));
    if constexpr (std::is_void_v<Returned>) {
      std::apply(call, passed);
      return {};
    } else if constexpr (std::same_as<Result, Array>) {
      return std::vector<ArrayLike>(1, ArrayLike(std::apply(call, passed)));
    } else {
      const std::vector<Array> leaves = leaves_of(std::apply(call, passed));
      return {leaves.begin(), leaves.end()};
    }
  }

  std::shared_ptr<const Function> function_;
  Result form_;
  std::vector<ResultType> types_;
};

}  // namespace detail

// A function that calls `function` on real values, on the CPU, also inside `jit`, `vmap` and loops.
// It is called each time that plain code would call it, in that order, and under `vmap` for each
// slice. Its result has the shape that `options` gives, or else it is a ShapeError.
//
// It has no derivative, unless `custom_vjp` or `custom_jvp` gives it one. A GPU is waited for, so
// this is a DeviceError on WebGPU. Arguments that are not trees are copied when it is traced.
template <class Function>
detail::OnHost<Function, Array> host_function(Function function,
                                              const HostFunctionOptions& options) {
  return {std::move(function), Array(), {detail::result_type_of(options)}};
}

// The same for a function that returns a tree, with the form, shapes and dtypes of `like`. For one
// that returns nothing, that is `std::tuple()`.
template <class Function, detail::Tree Result>
detail::OnHost<Function, Result> host_function(Function function, const Result& like) {
  std::vector<detail::ResultType> types;
  detail::for_each_leaf(like, [&](const Array& leaf, const detail::TreePath& path) {
    types.push_back({leaf.shape(), leaf.dtype(), path.name()});
  });
  return {std::move(function), detail::form_of(like), std::move(types)};
}

}  // namespace weft
