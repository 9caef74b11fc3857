#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/cpu/interpreter/evaluator.h"

namespace weft::detail::cpu {

// One for each output of a Map.
using Sinks = SmallVector<Sink, 2>;

Sinks sinks_of(const Pass& pass);
Sinks bound_to(const Sinks& sinks, std::span<const Address> outputs);

// Computes tiles of a Map on one thread, and writes them.
class TileWriter {
 public:
  // The last output may be memory that the program reads, each element where it is written.
  TileWriter(const BoundProgram& program, const Sinks& sinks, int64_t capacity,
             bool overwrites_source = false);
  TileWriter(const TileWriter&) = delete;
  ~TileWriter();

  void write(const Tile& tile);

 private:
  const Sinks& sinks_;
  int direct_sinks_;  // Those that results may be computed in.
  Evaluator evaluator_;
  SmallVector<std::byte*, 8> destinations_;
};

}  // namespace weft::detail::cpu
