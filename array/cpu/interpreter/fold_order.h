#pragma once

#include <cstdint>

#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu {

// The order in which a Reduce combines its terms, which decides the bits of a float. It follows
// from the shape alone. The terms of each result are cut into chunks. In a chunk, term i joins
// chain i % chains, and the chains are then folded in halves. The chunks' totals are reduced in
// turn.
struct FoldOrder {
  explicit FoldOrder(const Pass& pass);
  // For the totals of its chunks.
  FoldOrder next_stage() const;

  int64_t chunks() const { return ceil_divide(reduced, chunk); }

  int64_t kept;     // The results,
  int64_t reduced;  // and the terms of each.
  // Whether a result's terms lie along a row. Otherwise the results do, and are folded side by
  // side.
  bool along_rows;
  int64_t chains = 1;
  int64_t chunk = 1;

 private:
  void choose_chains();
};

// Side by side, fewer terms than this form a single chain. Along rows there are never so few.
inline constexpr int64_t kFewestForChains = 16;

// The bits of the value that changes no term.
uint64_t identity_bits(Reduction reduction, DType dtype);

// Whether all the terms form one chain instead. Regrouped, a product could overflow in one part and
// meet a zero in another, and give NaN.
inline bool goes_in_order(Reduction reduction, DType dtype) {
  return reduction == Reduction::kProd && is_float(dtype);
}

}  // namespace weft::detail::cpu
