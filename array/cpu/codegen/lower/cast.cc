#include "weft/array/cpu/codegen/lower/cast.h"

#include <algorithm>

#include "weft/array/cpu/codegen/lower/route.h"

namespace weft::detail::cpu::codegen {
namespace {

Value convert(Value x, Type to) {
  return x.builder->compute(Op::kConvert, to, {x}, static_cast<int>(x.type));
}

// From lanes of 4 bytes to lanes of 8.
Bundle widen(const Lanes& lanes, const Bundle& x, DType to) {
  Elements elements;
  append_lanes(elements, x.vectors, lanes.size());
  const int half = lanes.builder().lanes(Type::kInt64);
  Bundle wide = {to};
  for (int first = 0; first < lanes.size(); first += half) {
    const auto part = std::span(elements).subspan(first, std::min(half, lanes.size() - first));
    wide.vectors.push_back(convert(route(part, x.type())[0], lane_type(to)));
  }
  return wide;
}

// The reverse: an integer keeps its low half, and a float is converted.
Bundle narrow(const Lanes& lanes, const Bundle& x, DType to) {
  const Type type = lane_type(to);
  const int half = lanes.builder().lanes(Type::kInt64);
  const bool converts = holds_floats(x.type());
  const Bundle halves = x.map(to, [&](Value v) { return converts ? convert(v, type) : v; });
  Elements elements;
  for (int i = 0; i < lanes.size(); ++i) {
    elements.push_back({halves.vectors[i / half], i % half * (converts ? 1 : 2)});
  }
  return {to, route(elements, type)};
}

// These two follow Float16 in array/types/element.h.
Value from_float16(Value bits) {
  const auto number = [&](int64_t value) { return bits.builder->integer(Type::kInt32, value); };
  const Value half = bits.builder->real(Type::kFloat32, 0.5);
  const Value magnitude = bits & number(0x7fff);
  const Value subnormal = (magnitude + half).as(Type::kFloat32) - half;
  const Value normal = (magnitude << 13) +
                       select(magnitude < number(0x7c00), number(0x38000000), number(0x70000000));
  return select(magnitude < number(0x400), subnormal, normal) | (bits & number(0x8000)) << 16;
}

Value to_float16(Value x) {
  const auto number = [&](int64_t value) { return x.builder->integer(Type::kInt32, value); };
  const Value half = x.builder->real(Type::kFloat32, 0.5);
  const Value magnitude = abs(x).as(Type::kInt32);
  const Value subnormal = (abs(x) + half).as(Type::kInt32) - half;
  const Value normal =
      (magnitude + number(0xfff - 0x38000000) + (magnitude >> 13 & number(1))) >> 13;
  const Value special = select(magnitude > number(0x7f800000), number(0x7e00), number(0x7c00));
  const Value finite = select(magnitude < number(0x38800000), subnormal, normal);
  return select(magnitude < number(0x47800000), finite, special) |
         (x.as(Type::kInt32) >> 16 & number(0x8000));
}

Value to_bfloat16(Value x) {
  const auto number = [&](int64_t value) { return x.builder->integer(Type::kInt32, value); };
  const Value bits = x.as(Type::kInt32);
  const Value rounded = (bits + number(0x7fff) + (bits >> 16 & number(1))) >> 16;
  return select(x == x, rounded, bits >> 16 | number(0x40));
}

Bundle from_half(const Bundle& x) {
  if (x.dtype == float16) return x.map(float32, from_float16);
  return x.map(float32, [](Value bits) { return (bits << 16).as(Type::kFloat32); });
}

Bundle to_half(const Lanes& lanes, const Bundle& x, DType to) {
  const bool rounds_once = x.dtype.itemsize() <= 2 || x.dtype == float32;
  if (!rounds_once) return lanes.by_interpreter(ScalarOp::kCast, {&x, 1}, to);
  return cast(lanes, x, float32).map(to, to == float16 ? to_float16 : to_bfloat16);
}

Bundle between_integers(const Lanes& lanes, const Bundle& x, DType to) {
  const bool from_wide = is_wide(x.type());
  if (from_wide == is_wide(lane_type(to))) return wrapped(x, to);
  if (from_wide) return wrapped(narrow(lanes, x, int32), to);
  Bundle extended = widen(lanes, x, to);
  if (x.dtype != uint32) return extended;
  return extended.map(to, [](Value v) { return v & v.builder->integer(v.type, UINT32_MAX); });
}

// Each half of the bits becomes the low end of a float, so that only the last sum rounds.
Value wide_integer_to_float64(Value bits, bool has_sign) {
  Builder& builder = *bits.builder;
  const auto real = [&](double value) { return builder.real(Type::kFloat64, value); };
  const double shift = has_sign ? 0x1p63 : 0;
  const Value low = real(0x1p52) | (bits & builder.integer(Type::kInt64, UINT32_MAX));
  const Value high = real(0x1p84 + shift) ^ bits >> 32;
  return high - real(0x1p84 + shift + 0x1p52) + low;
}

// The lanes whose magnitude is not under the limit, or is NaN.
Bundle beyond(const Bundle& x, double limit) {
  return x.map(bool_, [&](Value v) { return invert(abs(v) < v.builder->real(v.type, limit)); });
}

Bundle integer_to_float(const Lanes& lanes, const Bundle& x, DType to) {
  if (x.dtype != uint32 && !is_wide(x.type())) {
    if (to == float64) return widen(lanes, x, to);
    return x.map(to, [](Value v) { return convert(v, Type::kFloat32); });
  }
  const Bundle whole = x.dtype == uint32 ? between_integers(lanes, x, uint64) : x;
  Bundle near =
      whole.map(float64, [&](Value v) { return wide_integer_to_float64(v, is_signed(x.dtype)); });
  if (to == float64) return near;
  // Past this, it would be rounded twice.
  Bundle result = narrow(lanes, near, to);
  if (x.dtype != uint32) lanes.by_interpreter_if(beyond(near, 0x1p53), ScalarOp::kCast, x, result);
  return result;
}

Bundle float_to_integer(const Lanes& lanes, const Bundle& x, DType to) {
  Builder& builder = lanes.builder();
  if (to != uint32 && to.itemsize() <= 4) {
    const Value lowest = builder.real(x.type(), -0x1p31);
    const Bundle fitting = x.map(
        x.dtype, [&](Value v) { return select(abs(v) < builder.real(v.type, 0x1p31), v, lowest); });
    if (x.dtype == float64) return wrapped(narrow(lanes, fitting, int32), to);
    return wrapped(fitting.map(int32, [](Value v) { return convert(v, Type::kInt32); }), to);
  }
  // A small whole number is the low bits of its sum with this.
  const Value holder = builder.real(Type::kFloat64, 0x1.8p52);
  const Bundle wide = cast(lanes, x, float64);
  const Bundle whole = wide.map(int64, [&](Value v) {
    return (round(v, Rounding::kTowardZero) + holder).as(Type::kInt64) - holder;
  });
  Bundle result = between_integers(lanes, whole, to);
  lanes.by_interpreter_if(beyond(wide, 0x1p51), ScalarOp::kCast, x, result);
  return result;
}

// Zeros and ones of a dtype whose lanes are as wide as the masks.
Bundle from_masks(const Bundle& masks, DType to) {
  Builder& builder = *masks.vectors[0].builder;
  const Type type = lane_type(to);
  const Value one = holds_floats(type) ? builder.real(type, 1) : builder.integer(type, 1);
  return masks.map(to, [&](Value mask) { return select(mask, one, builder.integer(type, 0)); });
}

}  // namespace

Bundle cast(const Lanes& lanes, const Bundle& x, DType to) {
  if (x.dtype == to) return x;
  if (is_mask(x.type())) {
    const bool is_direct = !is_half(to) && is_wide(x.type()) == is_wide(lane_type(to));
    return is_direct ? from_masks(x, to) : cast(lanes, as_numbers(lanes, x), to);
  }
  if (is_half(x.dtype)) return cast(lanes, from_half(x), to);
  if (is_half(to)) return to_half(lanes, x, to);
  if (to == bool_) {
    return x.map(to, [](Value v) { return invert(v == v.builder->integer(v.type, 0)); });
  }
  if (!is_float(x.dtype)) {
    return is_float(to) ? integer_to_float(lanes, x, to) : between_integers(lanes, x, to);
  }
  if (!is_float(to)) return float_to_integer(lanes, x, to);
  return to == float64 ? widen(lanes, x, to) : narrow(lanes, x, to);
}

Bundle wrapped(const Bundle& x, DType to) {
  const int spare = 32 - 8 * static_cast<int>(to.itemsize());
  return x.map(to, [&](Value v) {
    const Value bits = v.as(lane_type(to));
    if (spare <= 0) return bits;
    if (!is_signed(to)) return bits & v.builder->integer(Type::kInt32, UINT32_MAX >> spare);
    return v.builder->compute(Op::kShiftRightSigned, Type::kInt32, {bits << spare}, spare);
  });
}

Bundle as_numbers(const Lanes& lanes, const Bundle& x) {
  if (!is_mask(x.type())) return x;
  return is_wide(x.type()) ? narrow(lanes, from_masks(x, int64), bool_) : from_masks(x, bool_);
}

Bundle as_masks(const Lanes& lanes, const Bundle& bools, Type type) {
  if (bools.type() == mask_type(type)) return bools;
  const Bundle numbers = as_numbers(lanes, bools);
  return (is_wide(type) ? widen(lanes, numbers, int64) : numbers).map(bool_, [](Value v) {
    return v.builder->integer(v.type, 0) < v;
  });
}

}  // namespace weft::detail::cpu::codegen
