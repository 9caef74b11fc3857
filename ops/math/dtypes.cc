#include "weft/ops/math/dtypes.h"

#include <cmath>

#include "weft/array/prim.h"
#include "weft/ops/math/float_format.h"

namespace weft {

using detail::message;
using detail::OpScope;

namespace {

bool is_of_kind(DType dtype, std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {"signed integer", "i"}, {"unsigned integer", "u"}, {"integral", "iu"},
      {"real floating", "f"},  {"complex floating", "c"}, {"numeric", "iufc"}};
  for (const auto& [kind, codes] : kKinds) {
    if (name == kind) return codes.find(dtype.kind()) != std::string_view::npos;
  }
  return dtype == DType(name);
}

double rounded_to(DType dtype, double value) {
  double element = 0;
  detail::Scalar(value).store(dtype, &element);
  return detail::Scalar::load(dtype, &element).as<double>();
}

}  // namespace

bool isdtype(DType dtype, const DTypeKinds& kind) {
  const OpScope scope("isdtype");
  bool found = false;
  // It goes on after a match, so that a misspelt kind is always an error.
  for (const std::string& name : kind.names()) found |= is_of_kind(dtype, name);
  return found;
}

FloatInfo finfo(DType dtype) {
  const OpScope scope("finfo");
  if (dtype.kind() == 'c') dtype = dtype.itemsize() == 8 ? float32 : float64;
  if (!detail::is_float(dtype)) throw ValueError(message("{} is not a float dtype", dtype));
  const detail::FloatFormat format(dtype);
  const double eps = std::ldexp(1.0, -format.fraction_bits);
  const double largest = std::ldexp(2 - eps, format.bias());
  const double smallest = std::ldexp(1.0, 1 - format.bias());
  const auto digits = static_cast<int>(-std::log10(eps));
  return {.bits = format.bits,
          .eps = eps,
          .epsneg = eps / 2,
          .max = largest,
          .min = -largest,
          .smallest_normal = smallest,
          .smallest_subnormal = smallest * eps,
          .tiny = smallest,
          .precision = digits,
          .resolution = rounded_to(dtype, 1 / std::pow(10.0, digits)),
          .nexp = format.exponent_bits(),
          .nmant = format.fraction_bits,
          .maxexp = format.bias() + 1,
          .minexp = 1 - format.bias()};
}

IntegerInfo iinfo(DType int_type) {
  const OpScope scope("iinfo");
  if (!detail::is_integer(int_type))
    throw ValueError(message("{} is not an integer dtype", int_type));
  const int bits = 8 * static_cast<int>(int_type.itemsize());
  const uint64_t all = UINT64_MAX >> (64 - bits);
  if (detail::is_unsigned(int_type)) return {bits, 0, all};
  return {bits, -static_cast<int64_t>(all / 2) - 1, all / 2};
}

}  // namespace weft
