#pragma once

#include <cstdint>

#include "weft/array/cpu/interpreter/program.h"
#include "weft/array/cpu/passes/strip_map.h"

namespace weft::detail::cpu {

using Outputs = SmallVector<Strided, 1>;

// A Map without kChoose.
class PlainMap {
 public:
  // If it `overwrites_source`, its last output is memory that it reads, each element where it is
  // written.
  explicit PlainMap(const Pass& pass, bool overwrites_source = false);

  // Of an element, in the units of `threads_for`.
  int64_t cost() const { return program_.cost(); }

  void operator()(const Addresses& addresses) const;

  // Runs on the calling thread, over a part of the domain of any size that has just been computed.
  void run_on_block(const Tile& block, const Addresses& addresses) const;

 private:
  Program program_;
  Outputs outputs_;
  StripMap strips_;
  int64_t size_;
  Tiling tiling_;
  bool overwrites_source_;
};

}  // namespace weft::detail::cpu
