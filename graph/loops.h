#pragma once

#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/flat_tree.h"
#include "weft/graph/tree.h"

// Loops whose body is traced once, whatever the count, and runs as one plan. The value that goes
// from step to step, the carry, is a tree or a number, and keeps its shapes, dtypes and devices.
// A body may capture arrays, call cells and draw random numbers, but cannot read an array's values.
namespace weft {

struct ScanOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool reverse = false;              // Starts from the last slice. The outputs keep their places.
  std::optional<Int> length = none;  // The number of steps, which is needed if there is no `xs`.
};

struct WhileOptions {
  KeywordsOnly _ = KeywordsOnly();
  // The loop also ends after this many. WebGPU needs it, and takes as long as if all were run.
  std::optional<Int> max_steps = none;
};

namespace detail {

struct ScanStep {
  FlatTree carry;
  std::vector<Array> outputs;
};
using ScanBody =
    std::function<ScanStep(std::span<const Array> carry, std::span<const Array> slices)>;

// Returns the last carry, and the outputs stacked.
ScanStep scan_leaves(const ScanBody& body, const FlatTree& start, const FlatTree& xs,
                     const ScanOptions& options);

std::vector<Array> fori_loop_leaves(
    Int lower, Int upper,
    const std::function<FlatTree(const Array& i, std::span<const Array> carry)>& body,
    const FlatTree& start);

std::vector<Array> while_loop_leaves(const std::function<Array(std::span<const Array>)>& condition,
                                     const TreeFunction& body, const FlatTree& start,
                                     const WhileOptions& options);

}  // namespace detail

// Calls `body(carry, x)` for each slice `x` along the first axis of the tree `xs`, which may be
// `none`. It returns a pair of the next carry and an output, which is a tree or `none`. The result
// is a pair of the last carry and the outputs, stacked along a first axis.
//
//   auto [total, totals] = scan([](const Array& sum, const Array& x) {
//     return std::pair(sum + x, sum + x);
//   }, 0.0, xs);
template <class Body, class Start, class Xs = Array>
auto scan(const Body& body, const Start& start, const Xs& xs, const ScanOptions& options = {}) {
  using Carry = detail::AsTree<Start>;
  const Carry first = detail::as_tree(start);
  const auto inputs = detail::as_tree(xs);
  using Output = decltype(detail::as_tree(std::get<1>(body(first, inputs))));
  std::optional<std::tuple<Output>> form;  // In a tuple, since it may be `none`.
  const auto on_leaves = [&](std::span<const Array> carry, std::span<const Array> slices) {
    const Carry current = detail::unflatten(first, carry);
    const auto x = detail::unflatten(inputs, slices);
    const auto [next, output] = body(current, x);
    form.emplace(detail::as_tree(output));
    return detail::ScanStep{detail::flatten<Carry>(detail::as_tree(next)),
                            detail::flatten(std::get<0>(*form)).leaves};
  };
  const auto [last, stacked] =
      detail::scan_leaves(on_leaves, detail::flatten(first), detail::flatten(inputs), options);
  return std::pair<Carry, Output>(detail::unflatten(first, last.leaves),
                                  detail::unflatten(std::get<0>(*form), stacked));
}

// The last carry of `carry = body(i, carry)`, for each `i` from `lower` up to, but without,
// `upper`. `i` is a 0-d array of the default integer dtype, or of int64 if that cannot hold it.
template <class Body, class Start>
detail::AsTree<Start> fori_loop(Int lower, Int upper, const Body& body, const Start& start) {
  using Carry = detail::AsTree<Start>;
  const Carry first = detail::as_tree(start);
  const auto on_leaves = [&](const Array& i, std::span<const Array> carry) {
    const Carry current = detail::unflatten(first, carry);
    return detail::flatten<Carry>(detail::as_tree(body(i, current)));
  };
  return detail::unflatten(
      first, detail::fori_loop_leaves(lower, upper, on_leaves, detail::flatten(first)));
}

// The last carry of `carry = body(carry)`, for as long as `condition(carry)` gives an array whose
// one element is true. Under `vmap`, each slice runs to its own end.
//
// It has a derivative in forward mode only. For `grad`, use `scan`, or give it one by `custom_vjp`.
template <class Condition, class Body, class Start>
detail::AsTree<Start> while_loop(const Condition& condition, const Body& body, const Start& start,
                                 const WhileOptions& options = {}) {
  using Carry = detail::AsTree<Start>;
  const Carry first = detail::as_tree(start);
  const auto goes_on = [&](std::span<const Array> carry) {
    const Carry current = detail::unflatten(first, carry);
    return ArrayLike(condition(current)).array();
  };
  const auto step = [&](std::span<const Array> carry) {
    const Carry current = detail::unflatten(first, carry);
    return detail::flatten<Carry>(detail::as_tree(body(current)));
  };
  return detail::unflatten(
      first, detail::while_loop_leaves(goes_on, step, detail::flatten(first), options));
}

}  // namespace weft
