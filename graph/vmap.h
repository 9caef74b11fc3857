#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

namespace weft {
namespace detail {
class VmapCall;
}  // namespace detail

// One axis for all the arguments, or a list with an axis or `none` for each.
class InAxes {
 public:
  template <detail::Integer N>
  InAxes(N axis) : axes_{axis}, for_all_(true) {}
  InAxes(std::initializer_list<std::optional<Int>> axes) : axes_(axes) {}
  InAxes(std::vector<std::optional<Int>> axes) : axes_(std::move(axes)) {}

 private:
  friend class detail::VmapCall;

  std::vector<std::optional<Int>> axes_;
  bool for_all_ = false;
};

struct VmapOptions {
  KeywordsOnly _ = KeywordsOnly();
  InAxes in_axes = 0;  // Along which to map each array of an argument. `none` passes it whole.
  Int out_axes = 0;    // Where the mapped axis goes in each result.
};

namespace detail {

// One call of a vectorised function.
class VmapCall {
 public:
  VmapCall(const VmapOptions& options, size_t argument_count);

  template <class Argument>
  void add(const Argument& argument) {
    append_leaves(argument, leaves_);
    end_argument();
  }

  // `function` gets the leaves of all the arguments, for one example.
  std::vector<Array> run(
      const std::function<std::vector<Array>(std::span<const Array>)>& function) const;

 private:
  void end_argument();

  const VmapOptions& options_;
  size_t arguments_ = 0;
  std::vector<Array> leaves_;
  std::vector<std::optional<Int>> axes_;  // Of each leaf.
};

template <class Function>
class Vectorized {
 public:
  Vectorized(Function function, VmapOptions options)
      : function_(std::move(function)), options_(std::move(options)) {}

  template <class... Arguments, class Result = std::remove_cvref_t<
                                    std::invoke_result_t<const Function&, const Arguments&...>>>
  Result operator()(const Arguments&... arguments) const {
    constexpr bool kHasTree = (Tree<Arguments> || ...);
    if constexpr (!kHasTree && (std::is_class_v<Arguments> || ...)) {
      static_assert(kHasTree,
                    "vmap needs a tree of arrays among its arguments: give a struct `auto fields() "
                    "{ return std::tie(a, b); }`");
      __builtin_unreachable();
    } else if constexpr (!WholeTrees<TreeOrArray<Arguments>..., Result>) {
      refuse_stray<Stray<TreeOrArray<Arguments>..., Result>>();
    } else {
      VmapCall call(options_, sizeof...(arguments));
      (call.add(arguments), ...);
      std::optional<Result> form;
      const std::vector<Array> results = call.run([&](std::span<const Array> leaves) {
        const std::tuple<Substituted<Arguments>...> passed{
            detail::substitute(arguments, leaves)...};
        return leaves_of(form.emplace(std::apply(function_, passed)));
      });
      return with_leaves(*std::move(form), results);
    }
  }

 private:
  Function function_;
  VmapOptions options_;
};

}  // namespace detail

// A function that applies `function` to each slice of its arguments and stacks the results, as a
// loop would, but in one pass. Arguments that are not trees are passed as they are.
//
// `function` is not called for each slice, but traced on arrays without values: reading one is a
// TraceError. A generator that outlives it gives each slice other numbers.
template <class Function = detail::Ufunc>
detail::Vectorized<Function> vmap(Function function, VmapOptions options = {}) {
  return {std::move(function), std::move(options)};
}

}  // namespace weft
