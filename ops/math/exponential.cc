#include "weft/ops/math/exponential.h"

#include <numbers>

#include "weft/ops/common/ufunc.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

// The logarithm of a sum of two powers, to the base of `kRaise`.
template <ScalarOp kRaise>
Array log_of_sum(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  const auto [first, second] = operands_for(kHypot, x1, x2, dtype);
  const Array a = prim::widen_half(first);
  const Array b = prim::widen_half(second);
  // One mask picks both, so every derivative is right at a tie too.
  const Array a_leads = a > b;
  const Array larger = prim::select(a_leads, a, b);
  const Array gap = prim::select(a_leads, b, a) - larger;
  const Array same_infinity = (a == b) & (gap != 0);
  const Array excess = log1p(prim::map(kRaise, prim::select(same_infinity, 0, gap)));
  return prim::cast(larger + (kRaise == kExp ? excess : excess * std::numbers::log2e),
                    first.dtype());
}

}  // namespace

WEFT_UNARY_UFUNC(exp, kExp)
WEFT_UNARY_UFUNC(exp2, kExp2)
WEFT_UNARY_UFUNC(expm1, kExpm1)
WEFT_UNARY_UFUNC(log, kLog)
WEFT_UNARY_UFUNC(log2, kLog2)
WEFT_UNARY_UFUNC(log10, kLog10)
WEFT_UNARY_UFUNC(log1p, kLog1p)
WEFT_BINARY_UFUNC(logaddexp, log_of_sum<kExp>)
WEFT_BINARY_UFUNC(logaddexp2, log_of_sum<kExp2>)
WEFT_UNARY_UFUNC(erf, kErf)

}  // namespace weft
