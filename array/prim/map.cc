#include "weft/array/prim/map.h"

#include <array>
#include <limits>

#include "weft/array/context.h"
#include "weft/array/core/apply.h"
#include "weft/array/core/message.h"
#include "weft/array/core/op_scope.h"
#include "weft/array/cpu/runtime/float_mode.h"
#include "weft/array/prim/reinterpret.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

// The node for operands that have the right dtypes already.
Array emit_nodes(const Map& map, DType dtype, Operands operands) {
  const Shape* shape = &operands[0]->shape();
  Shape widened;
  for (const Node* operand : operands.subspan(1)) {
    if (operand->shape().empty() || operand->shape() == *shape) continue;
    widened = broadcast_shapes(*shape, operand->shape());
    shape = &widened;
  }
  return Array(apply(map, operands, dtype, *shape));
}

template <class... Arrays>
Array emit(const Map& map, DType dtype, const Arrays&... operands) {
  return emit_nodes(map, dtype, std::array{node_of(operands)...});
}

// An arithmetic op on operands of one dtype, in the memory of either if nothing else holds it.
Array emit_consuming(ScalarOp op, Node* a, Node* b) {
  if (NodeRef small = try_small_arithmetic(op, a, b)) return Array(std::move(small));
  return emit_nodes({op}, a->dtype, std::array{a, b});
}

// An operand on its way to the dtype that the op computes in. It borrows an array where it can.
class Operand {
 public:
  explicit Operand(const ArrayLike& given) : scalar_(given.if_scalar()), array_(given.if_array()) {
    if (given.if_list() != nullptr || is_container(given)) own(given.array());
  }
  Operand(const Operand&) = delete;

  const Scalar* scalar() const { return scalar_; }
  const Array* array() const { return array_; }

  bool is_weak_array() const { return array_ != nullptr && node_of(*array_)->weak; }
  bool is_weak() const { return scalar_ != nullptr || is_weak_array(); }

  // A number is placed on the device of `peer`.
  const Array& as(DType dtype, const Operand& peer) {
    if (array_ == nullptr) {
      own(constant(*scalar_, dtype,
                   peer.array_ != nullptr ? peer.array_->device() : current_device()));
    } else if (is_weak_array() && peer.array_ != nullptr && !peer.is_weak_array()) {
      own(transfer(cast(*array_, dtype), peer.array_->device()));
    } else if (array_->dtype() != dtype || is_weak_array()) {
      own(cast(*array_, dtype));
    }
    return *array_;
  }

 private:
  void own(Array array) {
    owned_ = std::move(array);
    array_ = &owned_;
  }

  const Scalar* scalar_;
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

Array integer_power(const Array& base, const Array& exponent) {
  const DType dtype = base.dtype();
  if (is_unsigned(dtype) || base.size() == 0) return emit({kPower}, dtype, base, exponent);
  const Array checked =
      check_range(exponent, {0, INT64_MAX, RangeCheck::Kind::kValueError,
                             "integers to negative integer powers are not allowed, got {value}"});
  return emit({kPower}, dtype, base, cast(checked, dtype));
}

// So that no back end or derivative rule needs arithmetic on bool.
ScalarOp logical_equivalent(ScalarOp op) {
  if (op == kAdd || op == kMaximum || op == kFmax) return kBitwiseOr;
  return op == kMultiply || op == kMinimum || op == kFmin ? kBitwiseAnd : op;
}

}  // namespace

Array constant(const Scalar& value, DType dtype, Device device) {
  NodeRef node = make_scalar(dtype, backend_of(device));
  const cpu::StandardFloatMode mode;
  value.store(dtype, node->data());
  return Array(std::move(node));
}

Array iota(int64_t count, Device device) { return Array(apply_iota(count, backend_of(device))); }

Array map(ScalarOp op, const ArrayLike& x, std::optional<DType> dtype) {
  Operand operand(x);
  const DType computed = computing_dtype(op, {&x}, dtype);
  const Array& array = operand.as(computed, operand);
  const bool changes_nothing = op == kAbsolute
                                   ? !is_signed(computed) && !is_float(computed)
                                   : info(op).rule == TypeRule::kRounding && !is_float(computed);
  if (changes_nothing) return detach(array);
  if (op == kInvert && computed == bool_) return map(kBitwiseXor, array, true);
  return emit({op}, computed, array);
}

Array map(ScalarOp op, const ArrayLike& a, const ArrayLike& b, std::optional<DType> dtype) {
  Operand left(a);
  Operand right(b);
  const DType computed = computing_dtype(op, {&a, &b}, dtype);
  const bool is_comparison = info(op).rule == TypeRule::kComparison;
  if (is_comparison) {
    if (auto exact = compare_distant_integers(op, left, right, computed)) return *std::move(exact);
  }
  const Array& x = left.as(computed, right);
  const Array& y = right.as(computed, left);
  if (op == kPower && !is_float(computed)) return integer_power(x, y);
  return emit({computed == bool_ ? logical_equivalent(op) : op}, is_comparison ? bool_ : computed,
              x, y);
}

Array arithmetic(ScalarOp op, ArrayLike& a, ArrayLike& b) {
  // Two float arrays of one dtype, the commonest case, have nothing to promote.
  if (a.if_array() != nullptr && b.if_array() != nullptr) {
    Node* x = node_of(*a.if_array());
    Node* y = node_of(*b.if_array());
    const bool alike = x->dtype == y->dtype && &x->backend == &y->backend;
    if (alike && is_float(x->dtype) && !x->weak && !y->weak) return emit_consuming(op, x, y);
  }
  Operand left(a);
  Operand right(b);
  // Between numbers, C++ would have computed in double, and given another number.
  const bool stays_weak =
      left.is_weak() && right.is_weak() && (left.is_weak_array() || right.is_weak_array());
  const DType computed = stays_weak ? (left.is_weak_array() ? left : right).array()->dtype()
                                    : computing_dtype(op, {&a, &b}, none);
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
  return cast(result, target.dtype());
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

Promotion& include(Promotion& promotion, const ArrayLike& operand) {
  if (operand.if_scalar() != nullptr) return promotion.add(*operand.if_scalar());
  if (operand.if_array() == nullptr) return promotion.add(operand.array().dtype());
  const Node& node = *node_of(*operand.if_array());
  return node.weak ? promotion.add(Scalar(0.0)) : promotion.add(node.dtype);
}

DType computing_dtype(ScalarOp op, std::initializer_list<const ArrayLike*> operands,
                      std::optional<DType> requested) {
  Promotion promotion;
  for (const ArrayLike* operand : operands) include(promotion, *operand);
  if (!requested) return promotion.result_for(op);

  const bool is_comparison = info(op).rule == TypeRule::kComparison;
  if (*requested != (is_comparison ? bool_ : Promotion().add(*requested).result_for(op))) {
    throw DTypeError(message("cannot give a result of dtype {}", *requested));
  }
  if (is_comparison) return promotion.result();
  for (const ArrayLike* operand : operands) {
    const Scalar* weak = operand->if_scalar();
    check_same_kind(weak != nullptr ? Promotion().add(*requested).add(*weak).result()
                                    : operand->array().dtype(),
                    *requested);
  }
  return *requested;
}

}  // namespace weft::detail::prim
