#include "weft/array/cpu/tile.h"

#include <cstdlib>

namespace weft::detail::cpu {

int64_t Locator::transposing_pitch() const {
  if (std::abs(run_stride()) <= 1) return 0;
  int64_t best_pitch = 0;
  int64_t best_stride = std::abs(run_stride());
  int64_t pitch = run_length();
  for (int axis = runs_.shape.size() - 2; axis >= 0; pitch *= runs_.shape[axis--]) {
    const int64_t stride = std::abs(runs_.strides[axis]);
    if (stride == 0 || stride >= best_stride) continue;
    best_stride = stride;
    best_pitch = pitch;
  }
  return best_pitch;
}

Patch Locator::first_patch(int64_t start, int64_t count) const {
  const int axis = runs_.shape.size() - 2;
  if (axis < 0) return {1, count, 0, run_stride()};
  const int64_t column = start % run_length();
  if (column > 0 || count < 2 * run_length()) {
    return {1, std::min(count, run_length() - column), 0, run_stride()};
  }
  const int64_t rows_left = runs_.shape[axis] - start / run_length() % runs_.shape[axis];
  return {std::min(count / run_length(), rows_left), run_length(), runs_.strides[axis],
          run_stride()};
}

bool Locator::find_patch(const Tile& tile, int64_t& place, Patch& patch) const {
  place = runs_.locate(tile.start);
  if (tile.is_range()) {
    patch = first_patch(tile.start, tile.size());
    return patch.rows * patch.columns == tile.size();
  }
  // Each row must lie in one run, and the step between rows must move along one axis.
  const int64_t column = tile.start % run_length();
  patch = {tile.rows, tile.columns, tile.pitch * run_stride(), run_stride()};
  if (column + (tile.rows - 1) * tile.pitch + tile.columns <= run_length()) return true;
  if (column + tile.columns > run_length()) return false;
  int64_t pitch = run_length();
  for (int axis = runs_.shape.size() - 2; axis >= 0; pitch *= runs_.shape[axis--]) {
    if (pitch != tile.pitch) continue;
    patch.row_stride = runs_.strides[axis];
    return tile.start / pitch % runs_.shape[axis] + tile.rows <= runs_.shape[axis];
  }
  return false;
}

}  // namespace weft::detail::cpu
