#pragma once

#include <cstdint>
#include <span>

#include "weft/array/ir/primitive.h"
#include "weft/graph/rules/cotangent.h"

// Activity analysis: which values of a tape a cotangent can flow back through.
namespace weft::detail {

enum class Activity : uint8_t {
  kConstant,  // It does not change with the inputs, or does so only by steps, as `x > 0` does.
  kActive,
  kActiveWithSupport,  // And a rule that is still to come will read its cotangent's support.
};
using Activities = SmallVector<Activity, kMaxArity>;

// That of each of the `count` results, if it is a float.
Activities activities_of_results(const Primitive& primitive, std::span<const Activity> operands,
                                 int count, Sweep sweep);

// That of each operand of a loop, in every step: a carry has the most that it has in any.
Activities activities_in_loop(const Loop& loop, std::span<const Activity> operands, Sweep sweep);

// That of the operand whose sum this is, or of a constant for null.
Activity activity_of(const CotangentSum* sum);

// Whether the operation is a map of `operand` and a constant.
bool other_is_constant(const Primitive& primitive, std::span<const Activity> operands, int operand,
                       Sweep sweep);

}  // namespace weft::detail
