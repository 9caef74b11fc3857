#include "weft/ops/manipulation/sort.h"

#include <algorithm>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/take.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

// The options that `kind` stands for, if there is one.
SortOptions resolve(std::optional<std::string_view> kind, const SortOptions& options) {
  if (!kind) return options;
  if (options.stable || options.descending) {
    throw ValueError("kind cannot be given together with stable or descending");
  }
  const bool stable = kind == "stable" || kind == "mergesort";
  if (!stable && kind != "quicksort" && kind != "heapsort") {
    throw ValueError(
        message("kind must be 'quicksort', 'heapsort', 'mergesort' or 'stable', got '{}'", *kind));
  }
  return {.stable = stable};
}

// For a descending sort, reverses the order of all values but NaN. On numbers, this is its own
// inverse.
Array orient(const Array& x, const SortOptions& options) {
  if (!options.descending) return x;
  if (prim::is_string(x.dtype())) return ~prim::rank_strings(x);
  return detail::is_inexact(x.dtype()) ? -x : ~x;
}

}  // namespace

template <>
Array sort(const ArrayLike& a, std::optional<Int> axis, std::optional<std::string_view> kind,
           const SortOptions& options) {
  const auto scope = scope_of::sort(a, axis, kind, options);
  const SortOptions order = resolve(kind, options);
  const Array x = axis ? a.array() : prim::ravel(a.array());
  const int dim = detail::normalize_axis(axis.value_or(0), x.ndim());
  // Only floats have equal values that can be told apart, and only strings cannot be turned back.
  if ((order.stable && detail::is_float(x.dtype())) || prim::is_string(x.dtype())) {
    return take_along_axis(x, argsort(x, dim, order), dim);
  }
  return orient(prim::sort(orient(x, order), dim), order);
}

template <>
Array argsort(const ArrayLike& a, std::optional<Int> axis, std::optional<std::string_view> kind,
              const SortOptions& options) {
  const auto scope = scope_of::argsort(a, axis, kind, options);
  return prim::rounding_once(a, none, [&](const Array& values) {
    const auto [x, dim] = detail::along(values, axis);
    return prim::argsort(orient(x, resolve(kind, options)), dim);
  });
}

Array lexsort(const Arrays& keys, Int axis) {
  const auto scope = scope_of::lexsort(keys, axis);
  if (keys.items().empty()) throw DTypeError("need at least one key");
  std::vector<Array> columns;
  for (const ArrayLike& key : keys.items()) {
    columns.push_back(prim::unrounded(key));
    if (columns.back().shape() != columns[0].shape()) {
      throw ShapeError(message("all keys must have the same shape, got {} and {}",
                               columns[0].shape(), columns.back().shape()));
    }
  }
  const int dim = detail::normalize_axis(axis, std::max(columns[0].ndim(), 1));
  return columns[0].ndim() == 0 ? array(0, int64) : prim::lexsort(columns, dim);
}

}  // namespace weft
