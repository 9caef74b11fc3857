#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Arrays that a function of yours describes.
namespace weft {
namespace detail {

void check_index_count(size_t axes, size_t parameters);

}  // namespace detail

// A function of one to four arrays, or of a `std::vector` of any number of them.
class IndexFunction {
 public:
  template <class Function>
  IndexFunction(Function function)
      : function_([function = std::move(function)](const std::vector<Array>& i) -> ArrayLike {
          using A = const Array&;
          if constexpr (std::invocable<const Function&, A>) {
            detail::check_index_count(i.size(), 1);
            return function(i[0]);
          } else if constexpr (std::invocable<const Function&, A, A>) {
            detail::check_index_count(i.size(), 2);
            return function(i[0], i[1]);
          } else if constexpr (std::invocable<const Function&, A, A, A>) {
            detail::check_index_count(i.size(), 3);
            return function(i[0], i[1], i[2]);
          } else if constexpr (std::invocable<const Function&, A, A, A, A>) {
            detail::check_index_count(i.size(), 4);
            return function(i[0], i[1], i[2], i[3]);
          } else {
            return function(i);
          }
        }) {}

  ArrayLike operator()(const std::vector<Array>& indices) const { return function_(indices); }

 private:
  std::function<ArrayLike(const std::vector<Array>&)> function_;
};

// Calls `function` once, with an array for each axis of `shape` that holds every element's index
// along it. The indices have the default float dtype unless one is given.
Array fromfunction(const IndexFunction& function, const Ints& shape,
                   const DTypeOptions& options = {});

// The rows and columns of an n x n matrix that `mask_func(ones, k)` keeps, as `triu` and `tril` do.
std::vector<Array> mask_indices(Int n,
                                const std::function<ArrayLike(const Array&, int64_t)>& mask_func,
                                Int k = 0);

}  // namespace weft
