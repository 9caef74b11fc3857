#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/capture.h"
#include "weft/graph/tree.h"

namespace weft {
namespace detail {

template <class T>
inline constexpr bool kIsJitArgument =
    Tree<T> || Number<T> || std::is_enum_v<T> || std::same_as<T, DType> ||
    std::convertible_to<T, std::string_view> || Integers<T>;

// Fails to compile, once for each type, unless `jit` takes it.
template <class T>
void check_jit_argument() {
  static_assert(kIsJitArgument<T>,
                "jit takes trees of arrays, numbers, strings, enums, dtypes and lists of integers: "
                "give a struct `auto fields() { return std::tie(a, b); }`");
}

// The arguments of one call: the arrays that a plan takes, and a key for all that it assumes.
class JitArguments {
 public:
  // Starts with the context. `types` is an address that stands for the arguments' C++ types.
  explicit JitArguments(const void* types);

  template <class T>
  void add(const T& argument) {
    if constexpr (Tree<T>) {
      for_each_leaf(argument, [&](const auto&... part) { add_part(part...); });
    } else if constexpr (std::floating_point<T>) {
      add_number(argument);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      add_text(argument);
    } else if constexpr (std::same_as<T, DType>) {
      add_text(argument.name());
    } else if constexpr (Integers<T>) {
      for (const auto integer : argument) add_integer(static_cast<int64_t>(integer));
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
      add_integer(static_cast<int64_t>(argument));
    } else {
      check_jit_argument<T>();
    }
    key_ += ';';
  }

  // The same, for an argument that the caller will not read again.
  template <class T>
  void add_donated(const T& argument) {
    const size_t first = inputs_.size();
    add(argument);
    donated_.resize(static_cast<int>(first), false);
    donated_.resize(static_cast<int>(inputs_.size()), true);
  }

  const std::string& key() const { return key_; }
  // False if the arguments hold something that weft cannot read, and so could not tell plans apart.
  bool has_whole_key() const { return has_whole_key_; }
  const std::vector<Array>& inputs() const { return inputs_; }
  bool is_donated(int input) const { return input < donated_.size() && donated_[input]; }

 private:
  void add_part(OtherMembers) { has_whole_key_ = false; }
  void add_part(const TreePath& path);
  void add_part(const Array& leaf, const TreePath& path);
  void add_number(double number);
  void add_text(std::string_view text);
  void add_integer(int64_t integer);

  std::string key_;
  bool has_whole_key_ = true;
  std::vector<Array> inputs_;
  SmallVector<bool, 16> donated_;
};

// A function's result, taken apart.
struct JitResult {
  std::vector<Array> leaves;
  std::shared_ptr<const void> form;
  bool took_donations = false;  // The arguments that were donated may have been written over.
};

// Calls the function with the given arrays in place of those in its arguments.
using JitBody = std::function<JitResult(std::span<const Array>)>;

// The plans of one function.
class PlanCache;
std::shared_ptr<PlanCache> make_plan_cache();

// Runs the plan for these arguments, after tracing `body` if there is none.
JitResult call_planned(PlanCache& cache, const JitArguments& arguments, const JitBody& body);

template <class T>
using JitPassed = std::conditional_t<std::floating_point<T>, Array, Substituted<T>>;

template <class Function, class... Arguments>
using JitReturned =
    std::remove_cvref_t<std::invoke_result_t<const Function&, const JitPassed<Arguments>&...>>;

template <class T>
JitPassed<T> substitute_inputs(const T& argument, std::span<const Array>& inputs) {
  if constexpr (std::floating_point<T>) {
    return take_leaves(Array(), inputs);
  } else {
    return detail::substitute(argument, inputs);
  }
}

// `function` as a JitBody, which must not outlive it or the arguments.
template <class Function, class... Arguments>
auto as_jit_body(const Function& function, const Arguments&... arguments) {
  return [&]([[maybe_unused]] std::span<const Array> inputs) {
    using Result = JitReturned<Function, Arguments...>;
    const auto passed = [&] {
      const CaptureScope::Suspension arguments_are_not_captured;
      return std::tuple<JitPassed<Arguments>...>{substitute_inputs(arguments, inputs)...};
    }();
    if constexpr (std::is_void_v<Result>) {
      std::apply(function, passed);
      return JitResult();
    } else {
      const Result returned = std::apply(function, passed);
      std::vector<Array> leaves = leaves_of(returned);
      const CaptureScope::Suspension the_form_is_the_plans_own;
      return JitResult{std::move(leaves), std::make_shared<const Result>(form_of(returned))};
    }
  };
}

template <class... Types>
inline char type_tag;

// A tree that is forwarded as an rvalue, and is no tuple of references.
template <class T>
concept Donated =
    std::same_as<T, std::remove_cvref_t<T>> && Tree<T> && std::default_initializable<T>;

template <class T>
void forget_if_donated(std::remove_reference_t<T>& argument) {
  if constexpr (Donated<T>) {
    for_each_leaf(argument,
                  [](const Array& leaf, const TreePath&) { const_cast<Array&>(leaf) = Array(); });
  }
}

// `function(arguments...)`, through `cache`, which serves no other function.
template <class Function, class... Arguments>
JitReturned<Function, std::remove_cvref_t<Arguments>...> call_jitted(PlanCache& cache,
                                                                     const Function& function,
                                                                     Arguments&&... arguments) {
  using Result = JitReturned<Function, std::remove_cvref_t<Arguments>...>;
  using Trees = std::tuple<TreeOrArray<std::remove_cvref_t<Arguments>>...,
                           std::conditional_t<std::is_void_v<Result>, Array, Result>>;
  if constexpr (!(kIsJitArgument<std::remove_cvref_t<Arguments>> && ...)) {
    (check_jit_argument<std::remove_cvref_t<Arguments>>(), ...);
    __builtin_unreachable();
  } else if constexpr (!WholeTrees<Trees>) {
    refuse_stray<Stray<Trees>>();
  } else {
    JitArguments given(&type_tag<std::remove_cvref_t<Arguments>...>);
    ((Donated<Arguments> ? given.add_donated(arguments) : given.add(arguments)), ...);
    const JitResult result = call_planned(cache, given, as_jit_body(function, arguments...));
    if (result.took_donations) (forget_if_donated<Arguments>(arguments), ...);
    if constexpr (!std::is_void_v<Result>) {
      return with_leaves(*static_cast<const Result*>(result.form.get()), result.leaves);
    }
  }
}

// Copies share their plans, and so also the function, whose captures those watch.
template <class Function>
class Jitted {
 public:
  explicit Jitted(Function function)
      : function_(std::make_shared<const Function>(std::move(function))) {}

  template <class... Arguments>
  JitReturned<Function, std::remove_cvref_t<Arguments>...> operator()(
      Arguments&&... arguments) const {
    return call_jitted(*cache_, *function_, std::forward<Arguments>(arguments)...);
  }

 private:
  std::shared_ptr<const Function> function_;
  std::shared_ptr<PlanCache> cache_ = make_plan_cache();
};

}  // namespace detail

// A function with the same results, bit for bit, that runs as one plan: without dead code or
// repeated work, with row-wise passes fused, and without running `function` again. Threads may
// share it.
//
// It keeps up to 256 plans, one for each set of shapes, dtypes, devices, precision, cells' training
// flags, and arguments that are neither arrays nor floats. A float is an input of the plan: take it
// as `const Array&` or `auto`. So are the parameters of cells, and the state of optimizers and
// generators. Assigning to, writing or dropping an array that `function` captures retires the plans
// that read it. If the owner of that array's memory may change it, each call plans again. Any other
// C++ value that `function` captures, such as a number, is read only when it plans.
//
// An argument that is passed with `std::move` may give its memory to a result, as the state of an
// optimizer does. If the call throws, it is unchanged.
//
// While it is traced, arrays have no values, and reading one is a TraceError. Inside `grad` or
// `vmap` it stays one call, which is transformed and planned once. Inside another `jit`, or given a
// variable or a struct with more members than `fields()`, this just calls `function`. So it does
// inside a transform if `function` reads a value, captures an array that the transform follows,
// uses `custom_vjp`, or draws random numbers under `vmap`.
template <class Function = detail::Ufunc>
detail::Jitted<Function> jit(Function function) {
  return detail::Jitted<Function>(std::move(function));
}

}  // namespace weft
