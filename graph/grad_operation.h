#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/tree.h"

namespace weft {

struct GradOperationOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool get_all = false;     // Every argument's gradient, rather than the first one's alone.
  bool sens_param = false;  // The last argument is not the function's, but the result's cotangent.
};

namespace detail {

// `function` gets the arguments without any cotangent, and returns the leaves of its result.
std::vector<Array> grad_operation(
    const GradOperationOptions& options, std::vector<Array> arguments,
    const std::function<std::vector<Array>(std::span<const Array>)>& function);
[[noreturn]] void wrong_argument_count(const GradOperationOptions& options, size_t count);

template <class Function>
class GradientsOf {
 public:
  GradientsOf(const GradOperationOptions& options, Function function)
      : options_(options), function_(std::move(function)) {}

  template <std::same_as<Array>... Arguments>
  std::vector<Array> operator()(const Array& first, const Arguments&... rest) const {
    return grad_operation(options_, {first, rest...}, [&](std::span<const Array> passed) {
      return options_.sens_param ? call(passed, std::make_index_sequence<sizeof...(rest)>())
                                 : call(passed, std::make_index_sequence<sizeof...(rest) + 1>());
    });
  }

 private:
  // Which of the two counts applies is known only at run time.
  template <size_t... kIndex>
  std::vector<Array> call(std::span<const Array> passed, std::index_sequence<kIndex...>) const {
    if constexpr (std::is_invocable_v<const Function&, decltype(passed[kIndex])...>) {
      return leaves_of(function_(passed[kIndex]...));
    } else {
      wrong_argument_count(options_, passed.size());
    }
  }

  GradOperationOptions options_;
  Function function_;
};

}  // namespace detail

// `GradOperation({.get_all = true})(f)(x, w)` gives the gradients as a vector. The result of `f`
// may have any shape, and is seeded with ones. The arguments are Arrays.
class GradOperation {
 public:
  explicit GradOperation(const GradOperationOptions& options = {}) : options_(options) {}

  template <class Function = detail::Ufunc>
  auto operator()(Function function) const {
    return detail::GradientsOf<Function>(options_, std::move(function));
  }

 private:
  GradOperationOptions options_;
};

}  // namespace weft
