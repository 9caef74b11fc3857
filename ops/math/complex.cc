#include "weft/ops/math/complex.h"

#include <limits>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

Array conjugated(const ArrayLike& x, std::optional<DType> dtype) {
  return prim::detach(prim::conjugate(operand_for(kPower, x, dtype)));
}

}  // namespace

Array complex(const ArrayLike& real, const ArrayLike& imag) {
  const auto scope = scope_of::complex(real, imag);
  const DType dtype = prim::promotion_of(real, imag).at_least_float().result();
  if (is_complex(dtype)) throw DTypeError(message("the parts must be real, got {}", dtype));
  const DType part = real_dtype(complex_dtype(dtype));
  return prim::complex(array_beside(imag, real, part), array_beside(real, imag, part));
}

WEFT_UNARY_UFUNC(conjugate, conjugated)
WEFT_UNARY_UFUNC(conj, conjugated)

Array angle(const ArrayLike& z, bool deg) {
  const auto scope = scope_of::angle(z, deg);
  const Array x = z.array();
  const Array radians =
      is_complex(x.dtype()) ? prim::map(kArctan2, imag(x), real(x)) : prim::map(kArctan2, 0, x);
  return deg ? radians * (180 / pi) : radians;
}

Array iscomplex(const ArrayLike& x) {
  const auto scope = scope_of::iscomplex(x);
  return imag(x) != 0;
}

Array isreal(const ArrayLike& x) {
  const auto scope = scope_of::isreal(x);
  return imag(x) == 0;
}

bool iscomplexobj(const ArrayLike& x) { return is_complex(prim::dtype_of(x)); }

bool isrealobj(const ArrayLike& x) { return !iscomplexobj(x); }

Array real_if_close(const ArrayLike& a, double tol) {
  const auto scope = scope_of::real_if_close(a, tol);
  Array z = a.array();
  if (!is_complex(z.dtype())) return z;
  const double epsilon = z.dtype() == complex64 ? std::numeric_limits<float>::epsilon()
                                                : std::numeric_limits<double>::epsilon();
  const Array is_small = prim::map(kAbsolute, imag(z)) < (tol > 1 ? tol * epsilon : tol);
  const Array all = prim::reduce(Reduction::kProd, is_small, normalize_axes(none, z.ndim()));
  return all.item<bool>() ? real(z) : z;
}

Array sort_complex(const ArrayLike& a) {
  const auto scope = scope_of::sort_complex(a);
  const Array x = a.array();
  const bool is_narrow = is_integer(x.dtype()) && x.dtype().itemsize() <= 2;
  const DType dtype = is_complex(x.dtype()) ? x.dtype()
                      : is_narrow ? complex64
                                  : complex_dtype(promote(default_float(), prim::float_for(x)));
  return prim::cast(prim::sort(x, normalize_axis(-1, x.ndim())), dtype);
}

}  // namespace weft
