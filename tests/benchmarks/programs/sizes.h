#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace weft::benchmarks {

struct Size {
  std::vector<int64_t> extents;  // The arguments of the function that makes the program's inputs.
  int steps = 0;                 // Of its loop, if it has one.
};

// In the variant "large" a call takes milliseconds on two cores. In "small" it is mostly overhead.
// In "card" the arrays are too large for a GPU's cache, except those of the small loops.
const Size& size_of(std::string_view program, std::string_view variant);

// Whether it has the variant "card". The GPU's benchmark runs only those that do.
bool has_card_size(std::string_view program);

}  // namespace weft::benchmarks
