#include "weft/array/make.h"

#include <algorithm>
#include <cmath>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/context.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/trace.h"
#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/custom_rule.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/view.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/types/message.h"
#include "weft/array/types/promotion.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;
using detail::message;
using detail::OpScope;
using detail::Scalar;
namespace prim = detail::prim;

namespace {

// Wide enough for the difference of any two int64 or uint64 values.
using Wide = __int128;

Scalar to_scalar(const ArrayLike& bound) {
  if (bound.if_scalar() != nullptr) return *bound.if_scalar();
  const Array array = detail::on_host(bound.array());
  if (array.size() != 1) {
    throw DTypeError(message("start, stop and step must be scalars, got shape {}", array.shape()));
  }
  return Scalar::load(array.dtype(), detail::bytes_of(array).data());
}

// As in NumPy, narrow operands do not make a narrow range.
DType range_dtype(std::initializer_list<const ArrayLike*> bounds) {
  detail::Promotion numbers;
  detail::Promotion all;
  for (const ArrayLike* bound : bounds) {
    if (bound->if_scalar() != nullptr) {
      numbers.add(*bound->if_scalar());
    } else {
      all.add(bound->array().dtype());
    }
  }
  return all.add(numbers.add(Scalar(0)).result()).result();
}

int64_t checked_length(double length) {
  if (std::isnan(length)) throw ValueError("cannot compute the length of a range with NaN");
  if (length >= 0x1p63) throw ValueError(message("a length of {} does not fit 63 bits", length));
  return length > 0 ? static_cast<int64_t>(length) : 0;
}

int64_t range_length(const Scalar& start, const Scalar& stop, const Scalar& step) {
  if (step.as<double>() == 0) throw ValueError("step cannot be zero");
  const auto is_float = [](const Scalar& s) { return s.kind() == Scalar::Kind::kFloat; };
  if (is_float(start) || is_float(stop) || is_float(step)) {
    const double distance = stop.as<double>() - start.as<double>();
    const double steps = distance / step.as<double>();
    // A step so long that the quotient underflows still yields the start.
    if (steps == 0 && distance != 0) return std::signbit(steps) ? 0 : 1;
    return checked_length(std::ceil(steps));
  }
  const auto widen = [](const Scalar& s) {
    return s.fits(int64) ? Wide{s.as<int64_t>()} : Wide{s.as<uint64_t>()};
  };
  const Wide stride = widen(step);
  const Wide length = (widen(stop) - widen(start) + stride - (stride > 0 ? 1 : -1)) / stride;
  return length > INT64_MAX ? checked_length(static_cast<double>(length))
                            : static_cast<int64_t>(std::max<Wide>(length, 0));
}

// The first two values fix the rest, as in NumPy, which matters when they are rounded to `dtype`.
Array range_values(const Scalar& start, const Scalar& step, int64_t length, DType dtype) {
  const Array index = prim::iota(length, detail::current_device());
  if (length == 0) return prim::cast(index, dtype);
  const double first = start.as<double>();
  const double second = length > 1 ? first + step.as<double>() : first;
  if (detail::is_float(dtype)) {
    return prim::cast(
        prim::cast(index, prim::widest_float(index.device())) * (second - first) + first, dtype);
  }
  if (dtype == bool_ && length > 2) throw DTypeError("a bool range has at most two elements");

  const Array origin = prim::cast(ArrayLike(start).array(dtype), int64);
  const bool exact = start.kind() != Scalar::Kind::kFloat && step.kind() != Scalar::Kind::kFloat;
  const Array stride = exact ? ArrayLike(step.as<int64_t>()).array(int64)
                             : prim::cast(ArrayLike(second).array(dtype), int64) - origin;
  return prim::cast(index * stride + origin, dtype);
}

// The bounds were read as numbers, but the values move with them as `start + index * step` does.
Array following_bounds(const Array& values, const ArrayLike& start, const ArrayLike& step) {
  const bool given_numbers = start.if_scalar() != nullptr && step.if_scalar() != nullptr;
  if (given_numbers || !detail::is_float(values.dtype())) return values;
  const DType wide = prim::widest_float(values.device());
  const auto backward = [wide](const prim::Reversal& reversal) -> std::vector<Array> {
    const Array g = prim::cast(reversal.cotangents[0], wide);
    return {prim::reduce(detail::Reduction::kSum, g, {0}),
            prim::reduce(detail::Reduction::kSum, g * prim::iota(g.size(), g.device()), {0})};
  };
  const Array bounds[] = {prim::reshape(start.array(wide), {}),
                          prim::reshape(step.array(wide), {})};
  return prim::with_derivative({&values, 1}, bounds, backward)[0];
}

}  // namespace

Array array(const ArrayLike& object, std::optional<DType> dtype, const ArrayOptions& options) {
  // Other functions call this one to add axes, and need no copy.
  const bool is_users_call = OpScope::current() == nullptr;
  const CallScope scope("array", object, Attribute("dtype", dtype),
                        Attribute("ndmin", options.ndmin));
  if (options.ndmin > detail::kMaxRank) {
    throw ValueError(message("ndmin is at most {}, got {}", detail::kMaxRank, options.ndmin.value));
  }
  const Array converted = object.array(dtype);
  const Array result = is_users_call ? prim::end_loan(object, converted) : converted;
  Shape shape = result.shape();
  while (shape.size() < options.ndmin) shape.insert_at(0, 1);
  return prim::reshape(result, shape);
}

Array array(const ArrayLike& object, const ArrayOptions& options) {
  return array(object, none, options);
}

Array zeros(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("zeros");
  const DType type = dtype.value_or(detail::default_float());
  const int64_t bytes = detail::checked_size(shape.values(), type.itemsize()) * type.itemsize();
  detail::Backend& backend = backend_of(detail::current_device());
  // A plan would have to keep such pages, where it can make other zeros as it goes.
  const bool is_planned = detail::ScopedTrace::any_open(detail::Trace::Kind::kStaging);
  if (auto buffer = is_planned ? detail::BufferRef() : backend.allocate_free_zeros(bytes)) {
    return Array(make_constant(type, detail::Layout(shape.values()), std::move(buffer), backend));
  }
  const bool has_parts = type == complex64 || (type == complex128 && backend.traits().has_float64);
  return detail::is_opaque(type) && !has_parts ? prim::resize_elements(zeros(shape, uint8), type)
                                               : full(shape, 0, type);
}

Array ones(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("ones");
  return full(shape, 1.0, dtype);
}

Array full(const Ints& shape, const ArrayLike& fill_value, std::optional<DType> dtype) {
  const CallScope scope("full", Attribute("shape", shape), fill_value, Attribute("dtype", dtype));
  return prim::copy(prim::broadcast(fill_value.array(dtype), shape.values()));
}

Array arange(const ArrayLike& stop, std::optional<DType> dtype) {
  return arange(0, stop, 1, dtype);
}

Array arange(const ArrayLike& start, const ArrayLike& stop, std::optional<DType> dtype) {
  return arange(start, stop, 1, dtype);
}

Array arange(const ArrayLike& start, const ArrayLike& stop, const ArrayLike& step,
             std::optional<DType> dtype) {
  const detail::StandardFloatMode mode;
  const CallScope scope("arange", start, stop, step, Attribute("dtype", dtype));
  const Scalar first = to_scalar(start);
  const Scalar stride = to_scalar(step);
  const Array values = range_values(first, stride, range_length(first, to_scalar(stop), stride),
                                    dtype ? *dtype : range_dtype({&start, &stop, &step}));
  return following_bounds(values, start, step);
}

}  // namespace weft
