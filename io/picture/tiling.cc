#include "weft/io/picture/tiling.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "weft/array/prim.h"
#include "weft/io/picture/colors.h"
#include "weft/io/picture/limits.h"
#include "weft/ops/generation/pad.h"

namespace weft::detail::picture {
namespace {

int64_t rows_for(int64_t count, int64_t columns) { return (count - 1) / columns + 1; }

// A power of two if there are enough tiles, and at most three times the rows.
int64_t columns_for(int64_t count, int64_t tile_width, int64_t budget) {
  const uint64_t that_fit = std::max<int64_t>(budget / tile_width, 1);
  int64_t columns = std::min(static_cast<int64_t>(std::bit_floor(that_fit)), count);
  while (rows_for(count, columns) < (columns + 2) / 3) columns /= 2;
  return columns;
}

Array with_border(const Array& tiles, int64_t width, Color color) {
  return pad(tiles, {{0, 0}, {width, width}, {width, width}}, {.constant_values = color});
}

}  // namespace

Tiling::Tiling(const Shape& batch, int64_t width, int64_t height, const Spacing& spacing)
    : scale_(spacing.scale) {
  check_option("gutter_px", spacing.gutter, 0);
  check_option("frame_px", spacing.frame, 0);
  check_option("scale", spacing.scale, 1);
  check_option("view_width", spacing.view_width, 1, std::numeric_limits<int>::max());
  const auto multiply = [&](int64_t across, int64_t down) {
    check_size(__int128_t{width} * across, __int128_t{height} * down);
    width *= across;
    height *= down;
  };
  multiply(scale_, scale_);

  const int levels = batch.size();
  for (int level = 1; level <= levels; ++level) {
    int64_t budget = spacing.view_width;
    for (int64_t outer = levels; outer > level; --outer) {
      budget -= 2 * outer * (spacing.gutter - spacing.frame);
    }
    const int64_t frame = level * spacing.frame;
    const int64_t gutter = level * spacing.gutter;
    width += 2 * (frame + gutter);
    height += 2 * (frame + gutter);
    const int64_t count = batch[levels - level];
    const int64_t columns = columns_for(count, width, budget);
    grids_.push_back({count, rows_for(count, columns), columns, frame, gutter});
    multiply(columns, grids_.back().rows);
  }
}

Array Tiling::arrange(const Array& images) const {
  const int64_t height = images.shape(-2);
  const int64_t width = images.shape(-1);
  const Array dots = images.reshape({-1, height, 1, width, 1});
  Array tiles = prim::broadcast(dots, {dots.shape(0), height, scale_, width, scale_})
                    .reshape({-1, height * scale_, width * scale_});
  for (const Grid& grid : grids_) tiles = fill(grid, tiles);
  return tiles(0);
}

Array Tiling::fill(const Grid& grid, const Array& tiles) {
  const Array framed = with_border(with_border(tiles, grid.frame, kBlack), grid.gutter, kWhite);
  const int64_t height = framed.shape(1);
  const int64_t width = framed.shape(2);
  const int64_t spare = grid.rows * grid.columns - grid.count;
  const Array cells = pad(framed.reshape({-1, grid.count, height * width}),
                          {{0, 0}, {0, spare}, {0, 0}}, {.constant_values = kWhite});
  return prim::swap_axes(cells.reshape({-1, grid.columns, height, width}), 1, 2)
      .reshape({-1, grid.rows * height, grid.columns * width});
}

}  // namespace weft::detail::picture
