// The lane interface of the elementary functions, on a program's values.

#include "weft/array/cpu/codegen/lower/elementary.h"

#include "weft/array/cpu/codegen/lower/bundle.h"
#include "weft/array/elementary/lanes.h"

namespace weft::detail::cpu::codegen {
namespace {

#define WEFT_LANE_INLINE

template <class T>
struct Tag {
  using Lane = T;
  static constexpr Type kType = sizeof(T) == 4 ? Type::kFloat32 : Type::kFloat64;

  Builder* builder;
};

template <class D>
using LaneOf = typename D::Lane;
template <class D>
using Vec = Value;
template <class D>
using Mask = Value;

template <class D>
bool has_fma(D d) {
  return d.builder->target().has_fma();
}

template <class D>
bool has_scale(D d) {
  return d.builder->target().has_scale();
}

template <class D>
Value splat(D d, double value) {
  return d.builder->real(D::kType, value);
}

Value bits_of(Value x) { return x.as(bits_type(x.type)); }

template <class D>
Value from_bits(D, Value bits) {
  return bits.as(D::kType);
}

template <int kCount>
Value shift_left(Value bits) {
  return bits << kCount;
}

template <int kCount>
Value shift_right(Value bits) {
  return bits >> kCount;
}

Value is_negative(Value x) { return bits_of(x) < x.builder->integer(bits_type(x.type), 0); }
Value both(Value a, Value b) { return a & b; }
Value either(Value a, Value b) { return a | b; }
Value scale_natively(Value x, Value n) { return x.builder->compute(Op::kScale, x.type, {x, n}); }

template <class D, class... V>
Branch patch_if_any(D, Value mask, V&... variables) {
  return Branch(mask, {}, std::array{&variables...});
}

// The interpreter's loop does that.
template <class D>
Value by_libm(D d, ScalarOp op, Value x) {
  const Bundle angles = {dtype_of<LaneOf<D>>(), {x}};
  const Lanes lanes(*d.builder, d.builder->lanes(x.type));
  return lanes.by_interpreter(op, {&angles, 1}, angles.dtype).vectors[0];
}

#include "weft/array/elementary/functions-inl.h"

template <class D>
Value apply(D d, ScalarOp op, Value x, Value y) {
#define WEFT_UNARY_CASE(Name, function) \
  case ScalarOp::k##Name:               \
    return function(d, x);
#define WEFT_BINARY_CASE(Name, function) \
  case ScalarOp::k##Name:                \
    return function(d, x, y);
  switch (op) {
    WEFT_UNARY_FUNCTIONS(WEFT_UNARY_CASE)
    WEFT_BINARY_FUNCTIONS(WEFT_BINARY_CASE)
    default:
      return {};
  }
}

}  // namespace

bool is_elementary(ScalarOp op) {
#define WEFT_IS(Name, function) op == ScalarOp::k##Name ||
  return WEFT_UNARY_FUNCTIONS(WEFT_IS) WEFT_BINARY_FUNCTIONS(WEFT_IS) false;
}

Value elementary(ScalarOp op, Value x, Value y) {
  return is_wide(x.type) ? apply(Tag<double>{x.builder}, op, x, y)
                         : apply(Tag<float>{x.builder}, op, x, y);
}

}  // namespace weft::detail::cpu::codegen
