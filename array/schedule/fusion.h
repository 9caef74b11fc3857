#pragma once

#include <cstdint>
#include <vector>

#include "weft/array/ir/function.h"

namespace weft::detail {

// The operations of a pass. Past this, one more trip through memory costs little beside them.
inline constexpr int64_t kMaxOperations = 96;

// The operands of a Concatenate that can be fused.
inline constexpr int kMaxFusedParts = 8;

enum class Materialization : uint8_t {
  kUnused,
  kStored,
  kFused,     // It is computed at one place in another value's pass.
  kRepeated,  // It is so cheap that it is computed at each of several.
};

// Decides which values of a simplified function are stored. A map, a view or a concatenation is
// fused into its consumer, and so never stored, unless
//   - it is an output, or its consumer needs it in memory;
//   - it is wanted in several passes or behind several views, and is not cheap to repeat, as even
//     a sum of two arrays is within one pass;
//   - its consumer broadcasts it, unless it is cheap and its device `repeats_broadcast_maps`;
//   - its consumer is a reshape that the strides of its inputs cannot express;
//   - it is an update of under half its base, which can then be written in place;
//   - it is a concatenation that does not cut its consumer's map into a few boxes with long rows,
//     or that `kept_apart` names;
//   - the pass is full.
std::vector<Materialization> decide_fusion(const Function& function,
                                           const std::vector<bool>& kept_apart);

}  // namespace weft::detail
