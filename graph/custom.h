#pragma once

#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

// Ways to overrule a derivative.
namespace weft {
namespace detail {

class ScopedTrace;

namespace prim {
struct Rules;
}  // namespace prim

Array stop_gradient_of(const Array& leaf);

using LeafBackward = std::function<std::vector<Array>(std::span<const Array> residuals,
                                                      std::span<const Array> cotangents)>;
using LeafJvp = std::function<std::vector<Array>(std::span<const Array> arguments,
                                                 std::span<const Array> tangents)>;

// One call of a function whose derivative by its arguments is to be overruled.
class CustomCall {
 public:
  // `function` is the transform's name, for errors.
  CustomCall(const char* function, std::vector<Array> arguments);
  CustomCall(const CustomCall&) = delete;
  CustomCall& operator=(const CustomCall&) = delete;
  ~CustomCall();

  // What to pass to the function in place of the arguments.
  std::span<const Array> passed() const { return passed_; }

  // Each ends the call, and returns the function's `results` with that derivative.
  std::vector<Array> with_backward(std::vector<Array> results, std::span<const Array> residuals,
                                   LeafBackward backward);
  std::vector<Array> with_jvp(std::vector<Array> results, LeafJvp jvp);

 private:
  std::vector<Array> attach(std::vector<Array> results, std::span<const Array> residuals,
                            prim::Rules rules);

  const char* function_;
  std::vector<Array> arguments_;
  std::vector<Array> passed_;
  std::unique_ptr<ScopedTrace> trace_;  // Null if no transform follows an argument.
};

template <class... Arguments>
std::vector<Array> leaves_among(const Arguments&... arguments) {
  std::vector<Array> leaves;
  (append_leaves(arguments, leaves), ...);
  return leaves;
}

// `function(arguments...)`, with `leaves` in place of theirs.
template <class Function, class... Arguments>
auto call_with_leaves(const Function& function, [[maybe_unused]] std::span<const Array> leaves,
                      const Arguments&... arguments) {
  const std::tuple<Substituted<Arguments>...> passed{substitute(arguments, leaves)...};
  return std::apply(function, passed);
}

template <class Forward, class Backward>
class CustomVjp {
 public:
  CustomVjp(Forward forward, Backward backward)
      : forward_(std::move(forward)), backward_(std::move(backward)) {}

  template <class... Arguments>
  std::tuple_element_t<0, std::invoke_result_t<const Forward&, const Arguments&...>> operator()(
      const Arguments&... arguments) const {
    CustomCall call("custom_vjp", leaves_among(arguments...));
    const auto [result, residuals] = call_with_leaves(forward_, call.passed(), arguments...);
    const auto on_leaves = [backward = backward_, result_form = form_of(result),
                            residual_form = form_of(residuals)](std::span<const Array> saved,
                                                                std::span<const Array> cotangents) {
      return leaves_of(
          backward(with_leaves(residual_form, saved), with_leaves(result_form, cotangents)));
    };
    return with_leaves(result,
                       call.with_backward(leaves_of(result), leaves_of(residuals), on_leaves));
  }

 private:
  Forward forward_;
  Backward backward_;
};

template <class Function, class Rule>
class CustomJvp {
 public:
  CustomJvp(Function function, Rule rule)
      : function_(std::move(function)), rule_(std::move(rule)) {}

  template <class... Arguments>
  std::remove_cvref_t<std::invoke_result_t<const Function&, const Arguments&...>> operator()(
      const Arguments&... arguments) const {
    static_assert((Tree<Arguments> && ...),
                  "each argument of a custom_jvp has a tangent, so pass arrays or trees of them, "
                  "and capture anything else");
    CustomCall call("custom_jvp", leaves_among(arguments...));
    const auto result = call_with_leaves(function_, call.passed(), arguments...);
    const auto on_leaves = [rule = rule_, form = form_of(std::tuple<Arguments...>(arguments...))](
                               std::span<const Array> at, std::span<const Array> tangents) {
      return leaves_of(std::get<1>(rule(with_leaves(form, at), with_leaves(form, tangents))));
    };
    return with_leaves(result, call.with_jvp(leaves_of(result), on_leaves));
  }

 private:
  Function function_;
  Rule rule_;
};

}  // namespace detail

// A tree with the same values, which every derivative takes as constant.
template <detail::Tree Tree>
Tree stop_gradient(const Tree& tree) {
  return detail::map_leaves(tree, [](const Array& leaf, const detail::TreePath&) {
    return detail::stop_gradient_of(leaf);
  });
}

// A function with a derivative of your own.
//
// `forward(arguments...)` returns a pair of the result and the residuals, both trees.
// `backward(residuals, cotangent)` returns a cotangent for each array among the arguments, in
// order, as any tree. It gets what it needs through the residuals. An array that `forward` captures
// gets the derivative that it would have without `backward`. Forward mode and higher orders follow
// from `backward`. It is a TraceError if `backward` then reads its cotangent, or in forward mode if
// it is not linear in it, but for a clip.
template <class Forward, class Backward>
detail::CustomVjp<Forward, Backward> custom_vjp(Forward forward, Backward backward) {
  return {std::move(forward), std::move(backward)};
}

// A function with a derivative of your own, which is given in forward mode.
//
// `rule(arguments, tangents)` takes two tuples, and returns a pair of `function`'s result and its
// tangent, which must be linear in `tangents`. Reverse mode and higher orders follow from it. An
// array that `function` captures gets the derivative that it would have without `rule`.
template <class Function = detail::Ufunc, class Rule>
detail::CustomJvp<Function, Rule> custom_jvp(Function function, Rule rule) {
  return {std::move(function), std::move(rule)};
}

}  // namespace weft
