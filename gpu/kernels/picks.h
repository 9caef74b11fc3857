#pragma once

#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// The elements that a gather or scatter picks from an array: for each place along the outer axes
// and each point of the indices, one slab of the inner axes.
class Picks {
 public:
  Picks(Dispatch& dispatch, const Pass& pass, const Layout& array, int axis,
        const Held& held = nullptr);

  // On the host.
  int64_t size() const { return element_count(shape_); }

  // The place, from the array's offset, of picked element number `index` in C order.
  Value operator[](Value index) const;

 private:
  struct Axis {
    Parameter extent;
    Parameter stride;
  };

  Shape shape_;
  Program program_;
  Walk walk_;  // Through the program's layouts, and then the axes that are not indexed.
  SmallVector<Axis, 2> indexed_;
};

}  // namespace weft::detail::gpu
