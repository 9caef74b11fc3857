#pragma once

#include <functional>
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

Array stop_gradient_of(const Array& leaf);

using LeafBackward = std::function<std::vector<Array>(std::span<const Array> residuals,
                                                      std::span<const Array> cotangents)>;

// `results` with `backward` as their derivative by `inputs`.
std::vector<Array> attach_backward(std::vector<Array> results, std::span<const Array> inputs,
                                   std::span<const Array> residuals, LeafBackward backward);

template <class Forward, class Backward>
class CustomVjp {
 public:
  CustomVjp(Forward forward, Backward backward)
      : forward_(std::move(forward)), backward_(std::move(backward)) {}

  template <class... Arguments>
  std::tuple_element_t<0, std::invoke_result_t<const Forward&, const Arguments&...>> operator()(
      const Arguments&... arguments) const {
    const auto [result, residuals] = forward_(arguments...);
    std::vector<Array> inputs;
    (append_leaves(arguments, inputs), ...);
    const auto on_leaves = [backward = backward_, result_form = form_of(result),
                            residual_form = form_of(residuals)](std::span<const Array> saved,
                                                                std::span<const Array> cotangents) {
      return leaves_of(
          backward(with_leaves(residual_form, saved), with_leaves(result_form, cotangents)));
    };
    return with_leaves(result,
                       attach_backward(leaves_of(result), inputs, leaves_of(residuals), on_leaves));
  }

 private:
  Forward forward_;
  Backward backward_;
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
// order, as any tree. It gets what it needs through the residuals. To differentiate by an array
// that `forward` captures is a TraceError. Forward mode and higher orders follow from `backward`.
// It is a TraceError if `backward` then reads its cotangent, or in forward mode if it is not linear
// in it, but for a clip.
template <class Forward, class Backward>
detail::CustomVjp<Forward, Backward> custom_vjp(Forward forward, Backward backward) {
  return {std::move(forward), std::move(backward)};
}

}  // namespace weft
