#include "weft/ops/generation/grid.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "weft/array/context.h"
#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/spacing.h"

namespace weft {

using detail::CallScope;
using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace {

// Lays the elements of each array along an axis of its own.
std::vector<Array> sparse_grid(std::vector<Array> lines) {
  for (int axis = 0; axis < std::ssize(lines); ++axis) {
    Shape shape;
    shape.resize(static_cast<int>(lines.size()), 1);
    shape[axis] = lines[axis].size();
    lines[axis] = prim::reshape(lines[axis], shape);
  }
  return lines;
}

std::vector<Array> densify(std::vector<Array> grid) {
  Shape shape;
  for (const Array& line : grid) shape = detail::broadcast_shapes(shape, line.shape());
  for (Array& line : grid) line = prim::broadcast(line, shape);
  return grid;
}

Array stack(std::vector<Array> grid, DType dtype) {
  if (grid.empty()) return zeros(0, dtype);
  for (Array& line : grid) line = prim::insert_axis(line, 0);
  return prim::concatenate(densify(std::move(grid)), 0);
}

DType grid_dtype(const std::vector<GridRange>& ranges) {
  DType dtype = detail::default_int();
  for (const GridRange& range : ranges) {
    for (const ArrayLike* number : {&range.start, &range.stop, &range.step}) {
      dtype = detail::promote(dtype, number->array().dtype());
    }
    if (range.count) dtype = detail::promote(dtype, detail::default_float());
  }
  return dtype;
}

// As in NumPy, a range that runs backwards is empty in a sparse grid, and an error in a dense one.
Array points(const GridRange& range, DType dtype, bool sparse) {
  if (range.count) return linspace(range.start, range.stop, *range.count, dtype);
  const auto read = [exact = detail::is_float(dtype) ? float64 : int64](const ArrayLike& number) {
    return detail::host_argument(number, exact);
  };
  const auto step = read(range.step).item<double>();
  if (step == 0) throw ValueError("step cannot be zero");
  const double length = std::ceil((read(range.stop) - read(range.start)).item<double>() / step);
  if (length < 0 && !sparse) throw ValueError(message("a range has {} points", length));
  const DType wide = detail::is_float(dtype) ? detail::wide_float() : int64;
  return prim::cast(arange(length, wide) * range.step.array(wide) + range.start.array(wide), dtype);
}

std::vector<Array> range_grid(const std::vector<GridRange>& ranges, bool sparse) {
  const DType dtype = grid_dtype(ranges);
  std::vector<Array> lines;
  lines.reserve(ranges.size());
  for (const GridRange& range : ranges) lines.push_back(points(range, dtype, sparse));
  return sparse_grid(std::move(lines));
}

// As an argument of an OpScope: each start, stop and step is an operand.
struct Ranges {
  const std::vector<GridRange>& items;
};

const Array* find_array(const Ranges& ranges, detail::ArrayTest test) {
  for (const auto& range : ranges.items) {
    if (const Array* found = find_among(test, range.start, range.stop, range.step)) return found;
  }
  return nullptr;
}

void add_argument(detail::CallRecord& call, const Ranges& ranges) {
  for (const GridRange& range : ranges.items) {
    add_argument(call, Arrays{range.start, range.stop, range.step});
  }
}

Array cross_index(const ArrayLike& given) {
  const Array line = given.array();
  if (line.ndim() != 1) {
    throw ShapeError(message("a cross index must be a vector, got shape {}", line.shape()));
  }
  if (line.dtype() == bool_) return prim::nonzero(line)[0];
  return given.if_list() != nullptr && line.size() == 0 ? prim::cast(line, int64) : line;
}

}  // namespace

std::vector<Array> meshgrid(const Arrays& xi, const MeshgridOptions& options) {
  const auto scope = scope_of::meshgrid(xi, options);
  if (options.indexing != "xy" && options.indexing != "ij") {
    throw ValueError(message("indexing must be 'xy' or 'ij', got '{}'", options.indexing));
  }
  std::vector<Array> grid = sparse_grid(prim::as_arrays(xi));
  if (options.indexing == "xy" && grid.size() > 1) {
    for (Array& line : grid) line = prim::swap_axes(line, 0, 1);
  }
  return options.sparse ? grid : densify(std::move(grid));
}

Array mgrid(const std::vector<GridRange>& ranges) {
  const CallScope scope("mgrid", Ranges{ranges});
  return stack(range_grid(ranges, /*sparse=*/false), detail::default_int());
}

std::vector<Array> ogrid(const std::vector<GridRange>& ranges) {
  const CallScope scope("ogrid", Ranges{ranges});
  return range_grid(ranges, /*sparse=*/true);
}

Array indices(const Ints& dimensions, DType dtype) {
  const OpScope scope("indices");
  detail::checked_size(dimensions.values(), dtype.itemsize());
  return stack(sparse_indices(dimensions, dtype), dtype);
}

std::vector<Array> sparse_indices(const Ints& dimensions, DType dtype) {
  const OpScope scope("sparse_indices");
  std::vector<Array> lines;
  for (const int64_t extent : dimensions.values()) lines.push_back(arange(extent, dtype));
  return sparse_grid(std::move(lines));
}

std::vector<Array> ix_(const Arrays& args) {
  const auto scope = scope_of::ix_(args);
  std::vector<Array> lines;
  for (const ArrayLike& line : args.items()) lines.push_back(cross_index(line));
  return sparse_grid(std::move(lines));
}

}  // namespace weft
