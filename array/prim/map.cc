#include "weft/array/prim/map.h"

#include <array>
#include <limits>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/context.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/complex.h"
#include "weft/array/prim/emit.h"
#include "weft/array/prim/exact.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/overflow.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/strings.h"
#include "weft/array/prim/traced_number.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

// An arithmetic op on operands of one dtype, in the memory of either if nothing else holds it.
Array emit_consuming(ScalarOp op, Node* a, Node* b) {
  if (NodeRef small = try_small_arithmetic(op, a, b)) return Array(std::move(small));
  return emit_nodes({op}, a->dtype, std::array{a, b});
}

// The node of an array of floats that is nothing more, or null.
Node* if_plain_floats(const ArrayLike& x) {
  if (x.if_array() == nullptr || is_container(x)) return nullptr;
  Node* node = node_of(*x.if_array());
  const bool has_unrounded = node->is_in_a_table() && unrounded_of(*node);
  return is_float(node->dtype) && !node->weak && !has_unrounded ? node : nullptr;
}

bool is_real_number(const ArrayLike& x) {
  return x.if_scalar() != nullptr && x.if_scalar()->kind() != Scalar::Kind::kComplex;
}

bool is_checked_array(const ArrayLike& x) {
  return x.if_array() != nullptr && !is_container(x) && checks_overflow(x.if_array()->dtype());
}

NodeRef number_on(Backend& backend, const Scalar& value, DType dtype) {
  NodeRef node = make_scalar(dtype, backend);
  const StandardFloatMode mode;
  value.store(dtype, node->data());
  return node;
}

// An operand on its way to the dtype that the op computes in. It borrows an array where it can.
class Operand {
 public:
  explicit Operand(const ArrayLike& given) : given_(given), array_(given.if_array()) {
    const bool lists_integers = given.if_list() != nullptr && !is_inexact(dtype_of(given));
    if (lists_integers || is_container(given)) own(given.array());
  }
  Operand(const Operand&) = delete;

  const Scalar* scalar() const { return given_.if_scalar(); }
  // Null for a number or a list of floats, which are not made until their dtype is known.
  const Array* array() const { return array_; }

  bool is_weak_array() const { return array_ != nullptr && node_of(*array_)->weak; }

  // That of this operand, or of `peer` if this is a number.
  Device device(const Operand& peer) const {
    const bool follows = array_ == nullptr || (is_weak_array() && !peer.is_weak_array());
    const Array* owner = follows && peer.array_ != nullptr ? peer.array_ : array_;
    return owner != nullptr ? owner->device() : current_device();
  }

  const Array& as(DType dtype, const Operand& peer) {
    if (scalar() != nullptr) {
      own(constant(*scalar(), dtype, device(peer)));
    } else if (is_weak_array()) {
      own(transfer(cast(*array_, dtype), device(peer)));
    } else if (array_ == nullptr || array_->dtype() != dtype) {
      own(array_ == &owned_ ? cast(owned_, dtype) : given_.array(dtype));
    }
    return *array_;
  }

 private:
  void own(Array array) {
    owned_ = std::move(array);
    array_ = &owned_;
  }

  const ArrayLike& given_;
  const Array* array_;
  Array owned_;
};

// NumPy compares integers exactly even where no integer dtype holds both sides.
std::optional<Array> compare_distant_integers(ScalarOp op, Operand& a, Operand& b, DType common) {
  for (const bool flipped : {false, true}) {
    Operand& one = flipped ? b : a;
    Operand& other = flipped ? a : b;
    const auto compare = [&](const ArrayLike& x, const ArrayLike& y) {
      return flipped ? map(op, y, x) : map(op, x, y);
    };
    if (other.array() == nullptr || !is_integer(other.array()->dtype())) continue;
    if (one.scalar() != nullptr && !one.scalar()->fits(common)) {
      // Past the dtype's range, a number is as far away as infinity.
      const double infinity = std::numeric_limits<double>::infinity();
      return compare(one.scalar()->as<double>() * infinity, cast(*other.array(), float32));
    }
    if (one.array() != nullptr && is_signed(one.array()->dtype()) && is_float(common)) {
      const bool if_negative = op == kNotEqual || (op != kEqual && !flipped);
      return select(map(kLess, *one.array(), 0), if_negative,
                    compare(cast(*one.array(), uint64), *other.array()));
    }
  }
  return std::nullopt;
}

// `exponent`, which must not be negative.
Array natural_exponent(const Array& exponent) {
  return cast(
      check_range(exponent, {0, INT64_MAX, RangeCheck::Kind::kValueError,
                             "integers to negative integer powers are not allowed, got {value}"}),
      exponent.dtype());
}

bool is_a_difference(ScalarOp op) {
  return op == kAdd || op == kSubtract || info(op).rule == TypeRule::kComparison;
}

bool is_periodic(ScalarOp op) { return op == kSin || op == kCos || op == kTan; }

// Whether to compute in float64 and round, because a small change to an operand can be a large one
// to the result. For a difference of numbers that float32 holds, both ways give the same bits. For
// the rest they may not, so the choice must not depend on a value that `jit` cannot see.
bool needs_more_digits(ScalarOp op, const Promotion& promotion, const ArrayLike& second) {
  if (is_a_difference(op)) return promotion.is_rounded_by(float32);
  const bool is_a_division = op == kFloorDivide || op == kRemainder || op == kFmod;
  if (!is_a_division && (op != kPower || is_number(second))) return false;
  return promotion.is_rounded_by(float32) || !promotion.has_float_array();
}

Array map_with_more_digits(ScalarOp op, const ArrayLike& a, const ArrayLike& b) {
  if (op == kAdd) return cast(wide_sum(a, b), float32);
  if (op == kSubtract) return cast(wide_difference(a, b), float32);
  const bool is_comparison = info(op).rule == TypeRule::kComparison;
  const Device device = device_of(a, b);
  const DType wide = widest_float(device);
  const bool has_integers = !is_float(dtype_of(a)) || !is_float(dtype_of(b));
  if (is_comparison && has_integers && wide != float64) return map(op, wide_difference(a, b), 0);

  const ScopedContext beside({.device = device});
  const auto operand = [&](const ArrayLike& x) {
    if (is_number(x))
      return transfer(has_integers ? convert_exactly(x, wide) : x.array(wide), device);
    return is_float(dtype_of(x)) ? x.array(wide) : convert_exactly(x, wide);
  };
  const Array result = map(op, operand(a), operand(b));
  return is_comparison ? result : cast(result, float32);
}

// So that no back end or derivative rule needs arithmetic on bool.
ScalarOp logical_equivalent(ScalarOp op) {
  if (op == kAdd || op == kMaximum || op == kFmax) return kBitwiseOr;
  return op == kMultiply || op == kMinimum || op == kFmin ? kBitwiseAnd : op;
}

}  // namespace

Array constant(const Scalar& value, DType dtype, Device device) {
  if (is_complex(dtype)) {
    const DType part = real_dtype(dtype);
    return complex(constant(value.real(), part, device), constant(value.imag(), part, device));
  }
  return Array(number_on(backend_of(device), value, dtype));
}

Array iota(int64_t count, Device device) { return Array(apply_iota(count, backend_of(device))); }

Array map(ScalarOp op, const ArrayLike& x, std::optional<DType> dtype) {
  Operand operand(x);
  const DType computed = computing_dtype(op, {&x}, dtype);
  if (!dtype && is_periodic(op) && operand.array() != nullptr && !operand.is_weak_array() &&
      promotion_of(x).is_rounded_by(computed)) {
    const Array& integers = *operand.array();
    return cast(map(op, cast_exactly(integers, widest_float(integers.device()))), computed);
  }
  const Array& array = operand.as(computed, operand);
  if (is_complex(computed)) return complex_map(op, array);
  const bool changes_nothing = op == kAbsolute
                                   ? !is_signed(computed) && !is_float(computed)
                                   : info(op).rule == TypeRule::kRounding && !is_float(computed);
  if (changes_nothing) return detach(array);
  if (op == kInvert && computed == bool_) return map(kBitwiseXor, array, true);
  return checks_overflow(computed) ? checked_map(op, array) : emit({op}, computed, array);
}

Array map(ScalarOp op, const ArrayLike& a, const ArrayLike& b, std::optional<DType> dtype) {
  const std::array floats = {if_plain_floats(a), if_plain_floats(b)};
  const bool alike = floats[0] && floats[1] && floats[0]->dtype == floats[1]->dtype;
  if (alike && !dtype && info(op).rule == TypeRule::kFloat) {
    return emit_nodes({op}, floats[0]->dtype, floats);
  }
  if (info(op).rule == TypeRule::kComparison && a.if_array() && b.if_array() &&
      are_like_strings(a.if_array()->dtype(), b.if_array()->dtype())) {
    return compare_strings(op, *a.if_array(), *b.if_array());
  }
  Operand left(a);
  Operand right(b);
  const Promotion promotion = promotion_of(a, b);
  const DType computed = dtype ? computing_dtype(op, {&a, &b}, dtype) : promotion.result_for(op);
  if (is_complex(computed)) {
    const Array& first = left.as(computed, right);
    return complex_map(op, first, right.as(computed, left));
  }
  const bool is_comparison = info(op).rule == TypeRule::kComparison;
  if (is_comparison) {
    if (auto exact = compare_distant_integers(op, left, right, computed)) return *std::move(exact);
  }
  if (computed == float32 && dtype != float32 && needs_more_digits(op, promotion, b)) {
    return map_with_more_digits(op, a, b);
  }
  const Array& x = left.as(computed, right);
  const Array& y = right.as(computed, left);
  if (is_comparison) return emit({op}, bool_, x, y);
  const auto combine = [&](const Array& second) {
    const bool shrinks = op == kFloorDivide && b.if_scalar() && b.if_scalar()->as<double>() != -1;
    if (checks_overflow(computed) && !shrinks) return checked_map(op, x, second);
    return emit({computed == bool_ ? logical_equivalent(op) : op}, computed, x, second);
  };
  const bool may_be_fraction = op == kPower && is_signed(computed) && x.size() > 0;
  return may_be_fraction ? combine(natural_exponent(y)) : combine(y);
}

Array arithmetic(ScalarOp op, ArrayLike& a, ArrayLike& b) {
  // A float array with its like or with a number, the commonest cases, have nothing to promote.
  Node* const first = if_plain_floats(a);
  Node* const second = if_plain_floats(b);
  if (first != nullptr && second != nullptr) {
    const bool alike = first->dtype == second->dtype && &first->backend == &second->backend;
    if (alike) return emit_consuming(op, first, second);
  } else if (first != nullptr && is_real_number(b)) {
    return emit_consuming(op, first, number_on(first->backend, *b.if_scalar(), first->dtype).get());
  } else if (second != nullptr && is_real_number(a)) {
    return emit_consuming(op, number_on(second->backend, *a.if_scalar(), second->dtype).get(),
                          second);
  }
  if (op != kDivide && is_checked_array(a) && is_checked_array(b)) {
    return checked_map(op, *a.if_array(), *b.if_array());
  }
  Operand left(a);
  Operand right(b);
  // Between numbers, C++ would have computed in double, and given another number.
  const bool stays_weak = are_traced_numbers(a, b);
  const Promotion promotion = promotion_of(a, b);
  if (is_complex(promotion.result())) return map(op, a, b);
  const DType computed = stays_weak ? (left.is_weak_array() ? left : right).array()->dtype()
                                    : promotion.result_for(op);
  const bool is_plain = !checks_overflow(computed) && !promotion.is_rounded_by(computed) &&
                        !has_more_digits(a) && !has_more_digits(b);
  if (!is_plain && !stays_weak) {
    return keeping_digits([op](const auto&... both) { return map(op, both...); }, a, b);
  }
  Node* x = node_of(left.as(computed, right));
  Node* y = node_of(right.as(computed, left));
  Array result = emit_consuming(computed == bool_ ? logical_equivalent(op) : op, x, y);
  if (stays_weak) node_of(result)->weak = true;
  return result;
}

Array map_onto(ScalarOp op, const Array& target, const ArrayLike& other) {
  const Array result = map(op, target, other);
  check_same_kind(result.dtype(), target.dtype());
  if (result.shape() != target.shape()) {
    throw ShapeError(message("a result of shape {} cannot be written to an array of shape {}",
                             result.shape(), target.shape()));
  }
  return narrow_checked(result, target.dtype());
}

Array select(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y) {
  Operand mask(condition);
  Operand chosen(x);
  Operand otherwise(y);
  const DType dtype = computing_dtype(kSelect, {&x, &y}, none);
  const Array& where = mask.as(bool_, chosen.array() != nullptr ? chosen : otherwise);
  return emit({kSelect}, dtype, where, chosen.as(dtype, mask), otherwise.as(dtype, mask));
}

Array copy(const Array& x) { return emit({kCopy}, x.dtype(), x); }

Array detach(const Array& x) { return Array(detail::detach(node_of(x))); }

Array end_loan(const ArrayLike& source, const Array& result) {
  if (node_of(result)->is_borrowed()) return contiguous(copy(result));
  const bool is_lent = source.if_array() != nullptr && node_of(*source.if_array())->is_borrowed();
  return is_lent ? contiguous(result) : result;
}

Array in_c_order(const Array& x) { return node_of(x)->layout.contiguous() ? x : copy(x); }

Array transfer(const Array& x, Device device) {
  if (x.device() == device) return x;
  return Array(apply_transfer(node_of(in_c_order(x)), backend_of(device)));
}

DType widest_float(Device device) {
  return backend_of(device).traits().has_float64 ? float64 : float32;
}

Array cast(const Array& x, DType dtype) {
  if (x.dtype() != dtype) {
    if (is_complex(x.dtype()) || is_complex(dtype)) return complex_cast(x, dtype);
    return are_like_strings(x.dtype(), dtype) ? resize_elements(x, dtype) : emit({kCast}, dtype, x);
  }
  // A number that has been given a dtype is no longer weak.
  return node_of(x)->weak ? Array(apply_view({Broadcast()}, node_of(x), x.shape())) : x;
}

Array bitcast(const Array& x, DType dtype) {
  if (x.dtype() == dtype) return x;
  // A bool is always byte 0 or 1.
  if (dtype == bool_) return cast(bitcast(x, uint8), bool_);
  if (x.dtype().itemsize() == dtype.itemsize()) {
    if (is_opaque(x.dtype()) || is_opaque(dtype)) return part_of_each(x, 0, dtype);
    return emit({kBitcast}, dtype, x);
  }

  Shape shape = x.shape();
  if (shape.empty() || dtype.itemsize() == 0 ||
      shape.back() * x.dtype().itemsize() % dtype.itemsize() != 0) {
    throw ValueError(message("the last axis of a {} array of shape {} does not divide into {}",
                             x.dtype(), shape, dtype));
  }
  shape.back() = shape.back() * x.dtype().itemsize() / dtype.itemsize();
  // These two views are arithmetic, and so a transform can follow them.
  if (node_of(x)->tracked() && real_dtype(x.dtype()) == dtype) {
    const Array each = insert_axis(x, x.ndim());
    return reshape(concatenate(std::array{real(each), imag(each)}, x.ndim()), shape);
  }
  if (node_of(x)->tracked() && real_dtype(dtype) == x.dtype()) {
    const Array pairs = reshape(x, {x.size() / 2, 2});
    return reshape(complex(slice_axis(pairs, 1, 0, 1), slice_axis(pairs, 1, 1, 2)), shape);
  }
  return reinterpret(x, dtype, shape);
}

Array check_range(const Array& x, RangeCheck check) {
  check.function = OpScope::current();
  return emit({kCheckRange, std::make_shared<const RangeCheck>(check)}, int64, cast(x, int64));
}

Array check_index(const Array& index, int axis, int64_t extent) {
  return check_range(index,
                     {-extent, extent - 1, RangeCheck::Kind::kIndexError, kIndexOutOfBounds, axis});
}

Array threefry(const Array& key, const Array& counter) {
  return emit({kThreefry}, uint64, cast(key, uint64), cast(counter, uint64));
}

}  // namespace weft::detail::prim
