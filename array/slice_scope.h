#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/handle.h"

namespace weft::detail {

// While it lives, this thread computes one of `count` slices of a batch that all run the same code:
// an example under `vmap`, or a rank's shard. Generators ask which, to give each other numbers.
class SliceScope {
 public:
  // `index` is a 0-d uint64 on the CPU.
  SliceScope(Array index, int64_t count);
  SliceScope(const SliceScope&) = delete;
  SliceScope& operator=(const SliceScope&) = delete;
  ~SliceScope();

  // Names the innermost scope, or is 0. Each has a greater id than all that opened before it.
  static uint64_t current_id();

  // A 0-d uint64 that differs between the slices of the open scopes whose ids are above `id`, and
  // is 0 for the first. None if there is no such scope.
  static std::optional<Array> position_since(uint64_t id);

 private:
  Array index_;
  int64_t count_;
  uint64_t id_;
  const SliceScope* outer_;
};

}  // namespace weft::detail
