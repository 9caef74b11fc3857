#include "weft/array/cpu/interpreter/tile.h"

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

// This runs for every tile, and its time is in its divisions: one for each axis but the first.
int64_t Locator::first_patch(int64_t start, int64_t count, Patch& patch) const {
  const int rows_axis = runs_.shape.size() - 2;
  if (rows_axis < 0) {
    patch = {1, count, 0, run_stride()};
    return runs_.offset + start * run_stride();
  }
  const int64_t length = run_length();
  const int64_t column = start % length;
  int64_t index = start / length;
  int64_t row = index;
  int64_t place = runs_.offset + column * run_stride();
  for (int axis = rows_axis; axis > 0; index /= runs_.shape[axis--]) {
    const int64_t position = index % runs_.shape[axis];
    place += position * runs_.strides[axis];
    if (axis == rows_axis) row = position;
  }
  if (column > 0 || count < 2 * length) {
    patch = {1, std::min(count, length - column), 0, run_stride()};
  } else {
    patch = {std::min(count / length, runs_.shape[rows_axis] - row), length,
             runs_.strides[rows_axis], run_stride()};
  }
  return place + index * runs_.strides[0];
}

bool Locator::find_patch(const Tile& tile, int64_t& place, Patch& patch) const {
  if (tile.is_range()) {
    place = first_patch(tile.start, tile.size(), patch);
    return patch.rows * patch.columns == tile.size();
  }
  place = place_of(tile);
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
