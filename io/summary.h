#pragma once

// Arrays as text that is quick to read. Looking at an array changes no graph and no gradient.

#include <iosfwd>
#include <string>

#include "weft/array/array.h"
#include "weft/io/display.h"  // IWYU pragma: export

namespace weft {

// One line of UTF-8: `Array[3, 196, 196] n=115248 x∈[-2.118, 2.640] μ=-0.388 σ=1.073 CPU`.
// Statistics cover the finite values and are computed in float64; σ has ddof = 1.
std::string summary(const ArrayLike& a);

// The values alone, as NumPy prints them.
std::string plain(const ArrayLike& a);

// The values, then the summary on a line of its own.
std::string verbose(const ArrayLike& a);

// The summary, and under it that of each slice along the first axis, `depth` levels down or as far
// as single rows. After 10,000 lines, a last one says how many were left out.
std::string deeper(const ArrayLike& a, Int depth = 1);

// Stream manipulators: from `lovely` until `unlovely`, the stream prints arrays as summaries.
std::ostream& lovely(std::ostream& stream);
std::ostream& unlovely(std::ostream& stream);

// Makes every stream print arrays as summaries, or leaves it to each stream again.
void monkey_patch(bool enabled = true);

}  // namespace weft
