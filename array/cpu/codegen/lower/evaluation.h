#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/array/cpu/codegen/lower/bundle.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu::codegen {

// Writes the program of a pass without kChoose, in an order that keeps few values alive.
class Evaluation {
 public:
  // The pass outlives it.
  explicit Evaluation(const Pass& pass);

  // The most vectors that are alive at once for each vector of int32's worth of elements.
  int pressure(FunctionRef<bool(int argument)> varies) const;

  // Returns the results, with no masks.
  std::vector<Bundle> operator()(const Lanes& lanes, FunctionRef<Bundle(int argument)> load) const;

 private:
  const Pass& pass_;
  std::vector<int> order_;
};

// About how many instructions the pass's program takes for a vector of int32's worth of elements.
int64_t estimate_instructions(const Pass& pass);

}  // namespace weft::detail::cpu::codegen
