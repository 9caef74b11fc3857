#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail::picture {

// In pixels.
struct Spacing {
  int64_t gutter;
  int64_t frame;
  int64_t scale;
  int64_t view_width;
};

// Lays a batch of images out as one: a grid for the innermost axis, a grid of those grids for the
// next, and so on. Borders widen with each level.
class Tiling {
 public:
  // Needs no pixels, so a picture that would be too large is refused before any work.
  Tiling(const Shape& batch, int64_t width, int64_t height, const Spacing& spacing);

  // Turns colours of shape (batch..., height, width) into a matrix of them.
  Array arrange(const Array& images) const;

 private:
  struct Grid {
    int64_t count;
    int64_t rows;
    int64_t columns;
    int64_t frame;
    int64_t gutter;
  };

  // Both are stacks of images: `grid.count` of `tiles` make one of the result.
  static Array fill(const Grid& grid, const Array& tiles);

  int64_t scale_;
  std::vector<Grid> grids_;  // From the inside out.
};

}  // namespace weft::detail::picture
