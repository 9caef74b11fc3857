#include "weft/graph/rules/tangent.h"

#include <algorithm>
#include <utility>

#include "weft/array/ir/node.h"
#include "weft/array/prim.h"
#include "weft/graph/rules/activity.h"
#include "weft/graph/rules/linearize.h"
#include "weft/graph/rules/partials.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {
namespace {

class Linearization {
 public:
  Linearization(const Primitive& primitive, const Operation& operation, std::span<Tangent> tangents)
      : primitive_(primitive),
        operation_(operation),
        tangents_(tangents),
        type_(type_of(operation.result)) {}

  Tangent operator()(const Map& map) const {
    if (map.op == ScalarOp::kCopy && operation_.operands[0].shape() == type_.shape) return copied();
    Activities activities;
    for (const Tangent& tangent : tangents_) {
      activities.push_back(tangent.is_zero() ? Activity::kConstant : Activity::kActive);
    }
    std::optional<Cotangent> sum;
    for (int i = 0; i < activities.size(); ++i) {
      if (tangents_[i].is_zero() || is_step_function(map.op, i)) continue;
      const bool beside_constant = other_is_constant(map, activities, i, Sweep::kForward);
      const auto part = times_partial(map.op, operation_, i, beside_constant, tangents_[i].get(),
                                      Sweep::kForward);
      if (part) sum = sum ? *sum + *part : *part;
    }
    return sum ? fitted(*sum) : Tangent();
  }

  Tangent operator()(const View&) const { return picked(); }
  Tangent operator()(const Gather&) const { return picked(); }
  Tangent operator()(const Compress&) const { return picked(); }
  Tangent operator()(const Transfer&) const { return picked(); }

  Tangent operator()(const Concatenate& concatenate) const {
    const auto join = [&](Leaves parts) { return prim::concatenate(parts, concatenate.axis); };
    return assembled(tangents_.size(), join);
  }

  Tangent operator()(const UpdateSlice& update) const {
    return assembled(2, [&](Leaves parts) {
      prim::update_slice(parts[0], update.region, parts[1]);
      return std::move(parts[0]);
    });
  }

  Tangent operator()(const Scatter& scatter) const {
    const bool compares = scatter.combine == Combine::kMin || scatter.combine == Combine::kMax;
    if (compares) {
      const ScatterWeights weights = scatter_weights(scatter, operation_);
      for (const int i : {0, 1}) {
        if (tangents_[i].is_zero()) continue;
        const Cotangent share =
            tangents_[i].get().times_constant(i == 0 ? weights.base : weights.updates);
        tangents_[i] = Tangent::of(share.with_value(prim::cast(share.value(), type_.dtype)));
      }
    }
    return assembled(2, [&](Leaves parts) {
      prim::scatter(parts[0], operation_.operands_from(2), scatter.axis, parts[1],
                    compares ? Combine::kAdd : scatter.combine);
      return std::move(parts[0]);
    });
  }

  Tangent operator()(const Reduce& reduce) const {
    Cotangent terms = tangents_[0].get();
    if (reduce.reduction != Reduction::kSum) {
      const Array weights = reduction_weights(reduce, operation_);
      terms = reduce.reduction == Reduction::kProd ? terms.times(weights)
                                                   : terms.times_constant(weights);
    }
    return fitted(terms.moved(
        [&](const Array& x) { return prim::reduce(Reduction::kSum, x, reduce.axes, true); }));
  }

  Tangent operator()(const Scan& scan) const {
    const int axis = scan.axis;
    if (scan.reduction == Reduction::kSum) {
      return fitted(tangents_[0].get().moved(
          [&](const Array& x) { return prim::scan(Reduction::kSum, x, axis); }));
    }
    if (scan.reduction != Reduction::kProd) return gathered(origins(scan, operation_));
    // dy[i] = dx[i] * y[i - 1] + x[i] * dy[i - 1], which is the reverse rule's recurrence
    // backwards.
    const auto flip = [&](const Array& x) { return prim::flip_axis(x, axis); };
    const Cotangent terms = tangents_[0].get().times(shifted(operation_.result, axis, 1, 1));
    const Array factors = shifted(flip(operation_.operands[0]), axis, 1, 1);
    return fitted(solve_recurrence(factors, terms.moved(flip), axis).moved(flip));
  }

  Tangent operator()(const Sort& sort) const { return gathered(origins(sort, operation_)); }

  Tangent operator()(const Matmul&) const {
    std::optional<Array> sum;
    for (const int i : {0, 1}) {
      if (tangents_[i].is_zero()) continue;
      const Array change = tangents_[i].get().value();
      const Array& other = operation_.operands[1 - i];
      const Array part = i == 0 ? prim::matmul(change, other) : prim::matmul(other, change);
      sum = sum ? *sum + part : part;
    }
    return {sum};
  }

  Tangent operator()(const Fft& fft) const {
    return {prim::fourier(tangents_[0].get().value(), fft)};
  }

  // Its operands are constants.
  Tangent operator()(const Eliminate&) const { return {}; }

  // These give integers, or may have several results.
  template <class Other>
    requires(std::same_as<Other, Iota> || std::same_as<Other, SearchSorted> ||
             std::same_as<Other, HostCall> || std::same_as<Other, CustomRule> ||
             std::same_as<Other, Call> || std::same_as<Other, Loop> || std::same_as<Other, Cond>)
  Tangent operator()(const Other&) const {
    return {};
  }

 private:
  Tangent fitted(const Cotangent& change) const {
    return {prim::broadcast(prim::cast(change.value(), type_.dtype), type_.shape),
            change.support()};
  }

  // `select` takes elements from the first operand, and adds none together.
  template <class Select>
  Tangent selected(const Select& select) const {
    const Tangent& tangent = tangents_[0];
    if (tangent.is_seed) return Tangent::seed(select(*tangent.value));
    return Tangent::of(tangent.get().moved(select));
  }

  Tangent picked() const {
    return selected([&](const Array& x) {
      Leaves operands(operation_.operands.begin(), operation_.operands.end());
      operands[0] = x;
      const ArrayType type = {x.dtype(), type_.shape, type_.backend};
      return apply_again(primitive_, operands, {&type, 1})[0];
    });
  }

  Tangent gathered(const Leaves& indices) const {
    return selected([&](const Array& x) { return prim::gather(x, indices, 0); });
  }

  // A copy is made to let go of what it was a part of, and so must its tangent be.
  Tangent copied() const {
    return selected([](const Array& x) {
      const Node& node = *node_of(x);
      return node.computed() && node.buffer()->written() ? own_copy(x) : prim::copy(x);
    });
  }

  // `assemble` makes one array of the first `count` operands, and is linear in them.
  template <class Assemble>
  Tangent assembled(size_t count, const Assemble& assemble) const {
    Leaves values;
    Leaves supports;
    bool is_dense = true;
    for (size_t i = 0; i < count; ++i) {
      const Change change = std::exchange(tangents_[i], {}).as_change();
      const ArrayType type = type_of(operation_.operands[i]);
      is_dense &= change.value && !change.support;
      const Form masked = {true, true, true};
      Leaves both = arrays_of({&change, 1}, {&masked, 1}, {&type, 1});
      values.push_back(std::move(both[0]));
      supports.push_back(std::move(both[1]));
    }
    Tangent whole = {assemble(std::move(values))};
    if (!is_dense) whole.support = assemble(std::move(supports));
    return whole;
  }

  const Primitive& primitive_;
  const Operation& operation_;
  std::span<Tangent> tangents_;
  ArrayType type_;
};

}  // namespace

Cotangent Tangent::get() const {
  if (error) std::rethrow_exception(error);
  if (is_seed && !is_nonzero_number(*value)) return Cotangent::seed(*value, true);
  return {*value, support, true};
}

Change Tangent::as_change() const {
  if (is_zero()) return {};
  const Cotangent change = get();
  if (!change.support()) return {change.value(), false, none};
  return {change.value(), true, prim::broadcast(*change.support(), change.value().shape())};
}

Tangent push_forward(const Primitive& primitive, const Operation& operation,
                     std::span<Tangent> tangents) {
  return std::visit(Linearization(primitive, operation, tangents), primitive);
}

}  // namespace weft::detail
