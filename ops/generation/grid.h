#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

// The coordinates of a grid's points, one array for each axis. In a sparse grid each array has
// extent one along the other axes, and together they broadcast to the dense grid.
namespace weft {

// One axis of `mgrid` or `ogrid`: `{start, stop, step}`, or `{.start, .stop, .count}` for NumPy's
// imaginary step, which gives `count` points and includes the stop.
struct GridRange {
  ArrayLike start = 0;
  ArrayLike stop = 0;
  ArrayLike step = 1;
  std::optional<Int> count = none;
};

struct MeshgridOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool sparse = false;
  std::string_view indexing = "xy";  // "ij" keeps the order of the axes; "xy" swaps the first two.
};

// The grid that the vectors `xi` span. A dense one costs no memory, as it is made of views.
std::vector<Array> meshgrid(const Arrays& xi, const MeshgridOptions& options = {});

// The dense grid over `ranges`, stacked along a new first axis.
Array mgrid(const std::vector<GridRange>& ranges);

// The sparse grid over `ranges`.
std::vector<Array> ogrid(const std::vector<GridRange>& ranges);

// The index of each element of an array of shape `dimensions`, stacked along a new first axis.
Array indices(const Ints& dimensions, DType dtype = int64);

// The same indices as a sparse grid.
std::vector<Array> sparse_indices(const Ints& dimensions, DType dtype = int64);

// Indices that select every combination of the vectors `args`. A mask stands for its true places.
std::vector<Array> ix_(const Arrays& args);

}  // namespace weft
