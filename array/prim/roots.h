#pragma once

#include <cstdint>

#include "weft/array/handle.h"

// Tables of roots of unity, where w is exp(-2 pi i / n), or its conjugate if `inverse`. The process
// keeps the 128 MiB of them that were used last.
namespace weft::detail::prim {

struct Roots {
  int64_t n;
  bool inverse;
  DType dtype;
  Device device;

  // Element (j, k) is w^(j k).
  Array products(int64_t rows, int64_t columns) const;
  // Element k is w^k.
  Array powers(int64_t count) const;
  // Element k is w^(k k).
  Array squares(int64_t count) const;
};

}  // namespace weft::detail::prim
