#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/flat_tree.h"
#include "weft/graph/tree.h"

// Functions that are traced, and then run only if they are chosen, or run again when they are
// needed. They may capture arrays, call cells and draw random numbers, but cannot read values.
namespace weft {
namespace detail {

std::vector<Array> cond_leaves(const ArrayLike& predicate, const TreeFunction& if_true,
                               const TreeFunction& if_false, std::span<const Array> operands);

std::vector<Array> checkpoint_leaves(const TreeFunction& function, std::span<const Array> operands);

// A function that returns nothing counts as returning a tree without leaves.
template <class Function, class... Operands>
auto call_for_tree(const Function& function, const Operands&... operands) {
  if constexpr (std::is_void_v<std::invoke_result_t<const Function&, const Operands&...>>) {
    function(operands...);
    return std::tuple<>();
  } else {
    return as_tree(function(operands...));
  }
}

// One call of one or two functions on `operands`, of which those that are trees are traced.
template <class Result, class... Operands>
class TreeCall {
 public:
  explicit TreeCall(const Operands&... operands) : operands_(operands...) {
    (append_leaves(operands, leaves_), ...);
  }

  std::span<const Array> leaves() const { return leaves_; }

  template <class Function>
  TreeFunction on_leaves(const Function& function) {
    return [this, &function]([[maybe_unused]] std::span<const Array> leaves) {
      const auto call_with = [&](const Operands&... given) {
        const std::tuple<Substituted<Operands>...> passed{substitute(given, leaves)...};
        return std::apply([&](const auto&... all) { return call_for_tree(function, all...); },
                          passed);
      };
      return flatten(form_.emplace(std::apply(call_with, operands_)));
    };
  }

  Result result(std::span<const Array> leaves) const { return unflatten(*form_, leaves); }

 private:
  std::tuple<const Operands&...> operands_;
  std::vector<Array> leaves_;
  std::optional<Result> form_;
};

template <class Function, class... Operands>
using TreeResult =
    decltype(call_for_tree(std::declval<const Function&>(), std::declval<const Operands&>()...));

template <class Function>
class Checkpointed {
 public:
  explicit Checkpointed(Function function) : function_(std::move(function)) {}

  template <class... Arguments>
  TreeResult<Function, Arguments...> operator()(const Arguments&... arguments) const {
    using Result = TreeResult<Function, Arguments...>;
    if constexpr (WholeTrees<Result>) {
      TreeCall<Result, Arguments...> call(arguments...);
      return call.result(checkpoint_leaves(call.on_leaves(function_), call.leaves()));
    } else {
      refuse_stray<Stray<Result>>();
    }
  }

 private:
  Function function_;
};

}  // namespace detail

// `if_true(operands...)` if the one element of `predicate` is true, and else
// `if_false(operands...)`. Both are traced, and must return trees of one form, with the same shapes
// and dtypes.
//
// The branch that is not taken raises no error, has no effect, and adds no NaN to a derivative.
// That also holds on a GPU and for each slice of `vmap`, although both branches then take their
// time.
template <class IfTrue = detail::Ufunc, class IfFalse = detail::Ufunc, class... Operands>
detail::TreeResult<IfTrue, Operands...> cond(const ArrayLike& predicate, const IfTrue& if_true,
                                             const IfFalse& if_false, const Operands&... operands) {
  using Result = detail::TreeResult<IfTrue, Operands...>;
  if constexpr (detail::WholeTrees<Result>) {
    detail::TreeCall<Result, Operands...> call(operands...);
    return call.result(detail::cond_leaves(predicate, call.on_leaves(if_true),
                                           call.on_leaves(if_false), call.leaves()));
  } else {
    detail::refuse_stray<detail::Stray<Result>>();
  }
}

// A function with the same results, for which `grad` keeps only the arguments. The backward pass
// computes the rest again, with the same random numbers, and without printing twice.
template <class Function = detail::Ufunc>
detail::Checkpointed<Function> checkpoint(Function function) {
  return detail::Checkpointed<Function>(std::move(function));
}

}  // namespace weft
