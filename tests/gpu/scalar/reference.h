#pragma once

#include <span>

#include "weft/tests/gpu/scalar/cases.h"

namespace weft::detail::gpu {

// Fails the test unless `results` are those of exact integer arithmetic, of C++, or of libm in long
// double. Functions may be off by 2e-6 of their value in float32, 1e-12 in float64, and a unit in a
// half float; the worst error is recorded as a property of the test. If `may_flush`, elements for
// which float32 or float64 arithmetic meets a subnormal are left out.
void expect_right(const Case& c, std::span<const Column> operands, const Column& results,
                  bool may_flush);

}  // namespace weft::detail::gpu
