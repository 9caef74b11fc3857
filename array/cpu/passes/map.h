#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/cpu/passes/program.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {

using Outputs = SmallVector<Strided, 1>;

// A Map without kChoose. An output may be memory that it reads, each element where it is written.
class PlainMap {
 public:
  explicit PlainMap(const Pass& pass);

  // Of an element, in the units of `threads_for`.
  int64_t cost() const { return program_.cost(); }

  BoundProgram bind(const Addresses& addresses) const { return {program_, addresses}; }

  void operator()(const Addresses& addresses) const { run(bind(addresses)); }
  void run(const BoundProgram& program) const;

  // Runs on the calling thread, over a part of the domain of any size.
  void run_on_block(const Tile& block, const BoundProgram& program) const;

 private:
  Program program_;
  Outputs outputs_;
  int64_t size_;
  Tiling tiling_;
};

// The part of a Map that lies in one box.
struct BoxedMap {
  PlainMap map;
  Box box;
  SmallVector<int, 4> reads;  // The buffer behind each of its own arguments.
};
std::vector<BoxedMap> split_into_maps(const Pass& pass);

// Runs the code of a Map of `size` elements. `tiling` is for when that packs.
void run_generated_map(const TileCode& code, const Addresses& addresses, int64_t size, int threads,
                       const Tiling& tiling);

}  // namespace weft::detail::cpu
