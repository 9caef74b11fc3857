#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/schedule/pass.h"

// The cuts of a Map's kChoose instructions divide its domain into boxes. Within one box each of
// them always chooses alike, so the pass is an ordinary one there.
namespace weft::detail {

inline constexpr int64_t kMaxBoxes = 128;

using Cuts = SmallVector<Cut, 8>;

// In any order, and perhaps repeated.
Cuts cuts_of(const Pass& pass);
bool has_cuts(const Pass& pass);

// Stops counting past kMaxBoxes.
int64_t count_boxes(Cuts cuts);

struct Box {
  Dims start;
  Shape extents;
};

std::vector<Box> boxes_of(const Pass& pass);

// What a Map does in a box that no cut crosses. It has no kChoose.
Pass within(const Pass& pass, const Box& box);

// A pass without kChoose for each box. Together they do what `pass` does.
std::vector<Pass> split_into_boxes(const Pass& pass);

}  // namespace weft::detail
