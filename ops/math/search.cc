#include "weft/ops/math/search.h"

#include "weft/array/prim.h"
#include "weft/ops/common/confine.h"
#include "weft/ops/common/require.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::message;
using Failure = detail::RangeCheck::Kind;
namespace prim = detail::prim;

namespace {

Array as_vector(const ArrayLike& given) {
  Array x = given.array();
  if (x.ndim() != 1) throw ShapeError(message("can only search a vector, got shape {}", x.shape()));
  return x;
}

Array sorted_by(const Array& a, const Array& sorter) {
  if (!detail::is_integer(sorter.dtype()) || sorter.ndim() != 1) {
    throw DTypeError(message("sorter must be a vector of integers, got {} of shape {}",
                             sorter.dtype(), sorter.shape()));
  }
  if (sorter.size() != a.size()) {
    throw ShapeError(message("sorter must have {} elements, got {}", a.size(), sorter.size()));
  }
  const Array order[] = {prim::check_range(
      sorter, {0, a.size() - 1, Failure::kValueError, "sorter index {value} is out of range"})};
  return prim::gather(a, order, 0);
}

// `index` as int64 in [0, extent).
Array coordinate(const Array& index, int axis, int64_t extent, std::string_view mode) {
  if (detail::is_float(index.dtype())) {
    throw DTypeError(message("indices must be integers, got {}", index.dtype()));
  }
  const Array wide = prim::cast(index, int64);
  if (mode != "raise") return detail::confine(wide, extent, mode);
  return prim::check_range(wide,
                           {0, extent - 1, Failure::kValueError, detail::kIndexOutOfBounds, axis});
}

}  // namespace

static void add_attribute(detail::CallRecord& call, const char* name, const IndexModes& modes) {
  add_attribute(call, name, modes.names());
}

Array searchsorted(const ArrayLike& a, const ArrayLike& v, std::string_view side,
                   const SearchSortedOptions& options) {
  const auto scope = scope_of::searchsorted(a, v, side, options);
  if (side != "left" && side != "right") {
    throw ValueError(message("side must be \"left\" or \"right\", got {:?}", side));
  }
  const auto [haystack, needles] = prim::comparable(a, v);
  Array sorted = as_vector(haystack);
  if (options.sorter.has_value()) sorted = sorted_by(sorted, options.sorter.array());
  return prim::search_sorted(sorted, needles, side == "right");
}

Array digitize(const ArrayLike& x, const ArrayLike& bins, const DigitizeOptions& options) {
  const auto scope = scope_of::digitize(x, bins, options);
  const Array exact = as_vector(prim::with_all_digits(bins));
  const auto anywhere = [](const Array& mask) {
    return detail::on_current_device(prim::reduce(detail::Reduction::kSum, mask, {0}));
  };
  const Array rises = anywhere(exact(slice(none, -1)) < exact(slice(1, none)));
  const Array falls = anywhere(exact(slice(none, -1)) > exact(slice(1, none)));
  const auto [edges, values] = prim::comparable(bins, x);
  if (detail::is_complex(edges.dtype())) detail::refuse_opaque(edges.dtype());
  const Array ascending = detail::require(~(rises & falls), "bins must ascend or descend",
                                          prim::select(falls, prim::flip_axis(edges, 0), edges));
  const Array below = prim::search_sorted(ascending, values, !options.right);
  return prim::select(falls, edges.size() - below, below);
}

Array ravel_multi_index(const PerAxis& multi_index, const Ints& dims, const IndexModes& mode) {
  const auto scope = scope_of::ravel_multi_index(multi_index, dims, mode);
  const Shape& shape = dims.values();
  if (multi_index.is_scalar() || multi_index.size() != shape.size()) {
    throw ValueError(message("expected an array of indices for each axis of shape {}", shape));
  }
  if (!mode.is_scalar() && std::ssize(mode.names()) != shape.size()) {
    throw ValueError(message("expected {} modes, got {}", shape.size(), mode.names().size()));
  }
  const int64_t size = detail::checked_size(shape, 1);
  Array position = shape.empty() ? array(0, int64) : Array();
  for (int axis = 0; axis < shape.size(); ++axis) {
    const Array index = coordinate(multi_index[axis].array(), axis, shape[axis],
                                   mode.names()[mode.is_scalar() ? 0 : axis]);
    position = axis == 0 ? index : position * shape[axis] + index;
  }
  if (size == 0 && position.size() > 0) {
    throw ValueError(message("shape {} has no elements to index", shape));
  }
  return position;
}

}  // namespace weft
