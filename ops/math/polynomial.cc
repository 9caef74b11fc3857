#include "weft/ops/math/polynomial.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/math/convolve.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

Array coefficients(const ArrayLike& p) {
  Array result = p.array();
  if (result.ndim() == 0) throw DTypeError("expected a sequence of coefficients, got a scalar");
  return result;
}

Array zeros_beside(const Array& x, const Shape& shape) {
  return prim::broadcast(prim::constant(false, x.dtype(), x.device()), shape);
}

// `p` with leading zeros, so that it has at least `count` coefficients.
Array padded(const Array& p, int64_t count) {
  if (p.shape(0) >= count) return p;
  const Array parts[] = {zeros_beside(p, {count - p.shape(0)}), p};
  return prim::concatenate(parts, 0);
}

Array combine(detail::ScalarOp op, const ArrayLike& a1, const ArrayLike& a2) {
  const prim::CommonType type(Arrays{a1, a2});
  const Array p = array(type.typed(a1), {.ndmin = 1});
  const Array q = array(type.typed(a2), {.ndmin = 1});
  return type.round(prim::map(op, padded(p, q.shape(0)), padded(q, p.shape(0))));
}

Array as_vector(const Array& given) {
  Array p = array(given, {.ndmin = 1});
  if (p.ndim() > 1) throw ShapeError(message("expected a vector, got shape {}", p.shape()));
  return p;
}

// Leaves one zero of a polynomial that has nothing else.
Array without_leading_zeros(const Array& p, std::optional<double> tolerance = none) {
  const Array all = padded(as_vector(p), 1);
  const Array counts =
      tolerance ? !(prim::map(detail::ScalarOp::kAbsolute, all) <= *tolerance) : all != 0;
  const Array leads = counts | (prim::iota(all.size(), all.device()) == all.size() - 1);
  const auto first = prim::reduce(detail::Reduction::kArgMax, leads, {0}).item<int64_t>();
  return prim::slice_axis(all, 0, first, all.size());
}

bool is_integral(const ArrayLike& x) {
  const DType dtype = prim::dtype_of(x);
  return dtype == bool_ || detail::is_integer(dtype);
}

// count, count - 1, ..., 1.
Array countdown(int64_t count, Device device) { return count - prim::iota(count, device); }

void check_order(Int m) {
  if (m < 0) throw ValueError(message("m must not be negative, got {}", m.value));
}

}  // namespace

Array polyadd(const ArrayLike& a1, const ArrayLike& a2) {
  const auto scope = scope_of::polyadd(a1, a2);
  return combine(detail::ScalarOp::kAdd, a1, a2);
}

Array polysub(const ArrayLike& a1, const ArrayLike& a2) {
  const auto scope = scope_of::polysub(a1, a2);
  return combine(detail::ScalarOp::kSubtract, a1, a2);
}

Array polymul(const ArrayLike& a1, const ArrayLike& a2) {
  const auto scope = scope_of::polymul(a1, a2);
  const prim::CommonType type(Arrays{a1, a2});
  return type.round(
      convolve(without_leading_zeros(type.operand(a1)), without_leading_zeros(type.operand(a2))));
}

PolydivResult polydiv(const ArrayLike& u, const ArrayLike& v) {
  const auto scope = scope_of::polydiv(u, v);
  detail::Promotion promotion = prim::promotion_of_arrays({u, v});
  if (is_integral(u) || is_integral(v)) promotion.at_least_default_float();
  const prim::CommonType type(promotion);
  Array rest = detail::widen_float(as_vector(type.operand(u)));
  const Array divisor = detail::widen_float(as_vector(type.operand(v)));
  if (rest.size() == 0 || divisor.size() == 0) throw IndexError("a polynomial needs a coefficient");
  const Array lead = divisor(0);
  const Array tail = divisor(slice(1, none)) / lead;
  // Synthetic division: each coefficient in turn is final, and is taken out of those that follow.
  const int64_t steps = std::max<int64_t>(rest.size() - tail.size(), 0);
  for (int64_t k = 0; k < steps && tail.size() > 0; ++k) {
    rest.at(slice(k + 1, k + 1 + tail.size())) -= rest(k) * tail;
  }
  constexpr double kNegligible = 1e-8;
  return {type.round(padded(rest(slice(steps)) / lead, 1)),
          type.round(without_leading_zeros(rest(slice(steps, none)), kNegligible))};
}

Array poly(const ArrayLike& seq_of_zeros) {
  const auto scope = scope_of::poly(seq_of_zeros);
  detail::Promotion promotion = prim::promotion_of_arrays({seq_of_zeros});
  if (is_integral(seq_of_zeros) || detail::is_half(promotion.result()))
    promotion.at_least_default_float();
  const prim::CommonType type(promotion);
  const Array zeros = array(detail::widen_float(type.operand(seq_of_zeros)), {.ndmin = 1});
  if (zeros.ndim() > 1) {
    throw ShapeError(message("expected a vector, got shape {}; of a matrix, pass the eigenvalues",
                             zeros.shape()));
  }
  if (zeros.size() == 0) return array(1.0);
  Array p = zeros_beside(zeros, {zeros.size() + 1});
  p.at(0) = 1;
  for (int64_t k = 0; k < zeros.size(); ++k) p.at(slice(1, k + 2)) -= zeros(k) * p(slice(k + 1));
  return type.round(p);
}

Array polyder(const ArrayLike& p, Int m) {
  const auto scope = scope_of::polyder(p, m);
  check_order(m);
  Array result = coefficients(p);
  for (int64_t order = 0; order < m; ++order) {
    const int64_t degree = std::max<int64_t>(result.shape(0) - 1, 0);
    result = prim::slice_axis(result, 0, 0, degree) * countdown(degree, result.device());
    if (degree == 0) break;
  }
  return prim::detach(result);
}

Array polyint(const ArrayLike& p, Int m, const OptionalArray& k) {
  const auto scope = scope_of::polyint(p, m, k);
  check_order(m);
  if (m == 0) return prim::detach(p.array());
  detail::Promotion promotion = prim::promotion_of_arrays({p}).at_least_default_float();
  if (k.has_value()) prim::include_as_array(promotion, k);
  Array result = coefficients(p.array(promotion.result()));
  const Array constants =
      k.has_value() ? array(k, result.dtype(), {.ndmin = 1}) : zeros_beside(result, {1});
  if (constants.shape(0) != 1 && constants.shape(0) < m) {
    throw ValueError(
        message("k needs one constant or at least {}, got {}", m.value, constants.shape(0)));
  }
  for (int64_t order = 0; order < m; ++order) {
    const int64_t which = constants.shape(0) == 1 ? 0 : order;
    const Array parts[] = {result / countdown(result.shape(0), result.device()),
                           prim::slice_axis(constants, 0, which, which + 1)};
    result = prim::concatenate(parts, 0);
  }
  return result;
}

Array polyval(const ArrayLike& p, const ArrayLike& x) {
  const auto scope = scope_of::polyval(p, x);
  const prim::CommonType type(Arrays{p, x});
  const Array terms = coefficients(type.operand(p));
  if (terms.shape(0) == 0) {
    const Array places = prim::as_array(x, type.result());
    return zeros_beside(places, places.shape());
  }
  const Array wide = prim::widen_half(type.operand(x));
  Array value = zeros_beside(wide, wide.shape());
  for (int64_t i = 0; i < terms.shape(0); ++i) value = value * wide + terms(i);
  return type.round(value);
}

}  // namespace weft
