#pragma once

#include <span>

#include "weft/array/types/layout.h"
#include "weft/gpu/kernels/dispatch.h"

namespace weft::detail::gpu {

using Layouts = SmallVector<Layout, 4>;

int64_t highest_place(const Layout& layout);

// The same points in the same order over as few axes as all of the layouts allow, and at least one.
// Only their strides along the axes of `shape` count.
void collapse(Shape& shape, Layouts& layouts);

// Turns the number of a point, in C order, into its distance from the first in each of some
// layouts. Extents, strides and even the rank are parameters, so one shader serves them all.
class Walk {
 public:
  Walk(Dispatch& dispatch, Shape shape, Layouts layouts);

  Values operator[](Value index) const;

 private:
  friend class QuadWalk;
  struct Collapsed;

  Walk(Dispatch& dispatch, const Collapsed& space);

  SmallVector<Parameter, 4> outermost_;  // The stride of each layout along the first axis.
  Parameter table_size_;
  Table inner_axes_;  // Last axis first: its extent, and then the stride of each layout.
};

// A walk in steps of as many points as the device likes, which are neighbours along the last axis.
class QuadWalk {
 public:
  struct Step {
    // The same step, with each place counted from one of `starts`.
    Step from(const Values& starts) const;

    Value index;  // Of its first point.
    Value count;
    Values places;
    Values strides;
    int width = kQuad;  // The most that `count` can be.
  };

  // It goes down `band` rows, a power of two, before it moves along them. If that does not divide
  // their number, some steps have an index past the end.
  QuadWalk(Dispatch& dispatch, Shape shape, Layouts layouts, int64_t band = 1);
  // In steps of at most `width` points.
  QuadWalk(Dispatch& dispatch, Shape shape, Layouts layouts, int64_t band, int width);

  // On the host.
  int64_t steps() const { return steps_; }

  Step operator[](Value step) const;

 private:
  QuadWalk(Dispatch& dispatch, const Walk::Collapsed& space, int64_t band, int width);

  int width_;
  int64_t steps_;
  Parameter band_bits_;
  Parameter length_;
  SmallVector<Parameter, 4> strides_;
  Walk rows_;
};

}  // namespace weft::detail::gpu
