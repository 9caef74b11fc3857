#include "weft/graph/rules/guard.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {
namespace {

Array beside(const Array& x, const Array& flag) { return prim::transfer(flag, x.device()); }

// It takes the flag as one more argument.
Callee::Ref guarded_callee(const Callee::Ref& callee, const Array& enabled) {
  const Device device = enabled.device();
  return *derived(*callee, "guarded " + std::string(device.name()), [&] {
    Types types = argument_types(*callee);
    types.push_back(type_of(enabled));
    const auto run = [&](LeafSpan all) {
      return guarded(*callee, all.back(), all.first(all.size() - 1));
    };
    return stage(types, run).callee;
  });
}

Leaves call_guarded(const LeafFunction& function, const Array& enabled, LeafSpan arguments) {
  const auto [callee, captures] = stage(types_of(arguments), function);
  return guarded(*callee, enabled, joined({arguments, captures}));
}

// These take the flag as the last that they saved.
prim::Rules guarded_rules(const prim::Rules& rules) {
  const auto backward = [backward = rules.backward](const prim::Reversal& reversal) {
    const auto run = [&](LeafSpan rest) {
      const LeafSpan inputs = take(rest, reversal.inputs.size());
      const LeafSpan saved = take(rest, reversal.saved.size());
      const LeafSpan results = take(rest, reversal.results.size());
      return backward({inputs, saved.first(saved.size() - 1), results, rest, reversal.wanted});
    };
    return call_guarded(
        run, reversal.saved.back(),
        joined({reversal.inputs, reversal.saved, reversal.results, reversal.cotangents}));
  };
  const auto forward = [forward = rules.forward](const prim::Perturbation& given) {
    const auto run = [&](LeafSpan rest) {
      const LeafSpan inputs = take(rest, given.inputs.size());
      const LeafSpan saved = take(rest, given.saved.size());
      return forward({inputs, saved.first(saved.size() - 1), rest, given.wanted});
    };
    return call_guarded(run, given.saved.back(),
                        joined({given.inputs, given.saved, given.tangents}));
  };
  return {rules.backward ? backward : prim::Backward(), rules.forward ? forward : prim::Forward()};
}

// Changes one operation, and its operands, into those that heed the flag.
class Guard {
 public:
  Guard(const Array& enabled, Leaves& operands, std::span<const ArrayType> results)
      : enabled_(enabled), operands_(operands), results_(results) {}

  Primitive operator()(const Map& map) const {
    if (map.check == nullptr) return map;
    // Zeros do not overflow.
    const int64_t safe = map.op == ScalarOp::kCheckRange
                             ? std::max(map.check->low, std::min<int64_t>(0, map.check->high))
                             : 0;
    for (Array& x : operands_) {
      x = prim::select(beside(x, enabled_), x, prim::constant(safe, x.dtype(), x.device()));
    }
    return map;
  }

  Primitive operator()(const Eliminate& eliminate) const {
    if (!eliminate.can_fail()) return eliminate;
    Array& a = operands_[0];
    const Array positions = prim::iota(a.shape(-1), a.device());
    const Array identity = prim::cast(prim::insert_axis(positions, 1) == positions, a.dtype());
    a = prim::select(beside(a, enabled_), a, identity);
    return eliminate;
  }

  Primitive operator()(const HostCall& call) const {
    Dims bytes;
    for (const ArrayType& type : results_)
      bytes.push_back(element_count(type.shape) * type.dtype.itemsize());
    const auto if_enabled = [bytes, function = call.function](
                                std::span<const std::byte* const> inputs,
                                std::span<std::byte* const> outputs) {
      if (*inputs.back() != std::byte{0})
        return (*function)(inputs.first(inputs.size() - 1), outputs);
      for (int i = 0; i < bytes.size(); ++i) std::fill_n(outputs[i], bytes[i], std::byte{0});
    };
    operands_.push_back(prim::transfer(enabled_, Device::cpu()));
    return HostCall{std::make_shared<const HostFunction>(if_enabled), call.has_effect};
  }

  Primitive operator()(const CustomRule& custom) const {
    if (!custom.rule) return custom;
    DerivativeRule rule = *custom.rule;
    rule.rules = guarded_rules(rule.rules);
    operands_.push_back(enabled_);
    return CustomRule{std::make_shared<const DerivativeRule>(std::move(rule))};
  }

  Primitive operator()(const Loop& loop) const {
    if (!loop.is_while) return with_guarded_callees(loop);
    operands_[0] = operands_[0] & beside(operands_[0], enabled_);
    return loop;
  }

  Primitive operator()(const Cond& cond) const { return with_guarded_callees(cond); }

  Primitive operator()(const auto& harmless) const { return harmless; }

 private:
  // Its residuals stay among its results, but are no longer those of these functions.
  template <class Control>
  Primitive with_guarded_callees(Control control) const {
    control.residuals.reset();
    operands_.push_back(enabled_);
    return with_callees(
        control, [&](const Callee::Ref& callee) { return guarded_callee(callee, enabled_); });
  }

  const Array& enabled_;
  Leaves& operands_;
  std::span<const ArrayType> results_;
};

}  // namespace

Leaves guarded(const Callee& callee, const Array& enabled, LeafSpan arguments) {
  return inlined(
      callee, arguments,
      [&](const Primitive& primitive, LeafSpan given, std::span<const ArrayType> results) {
        Leaves operands(given.begin(), given.end());
        const Primitive changed = std::visit(Guard(enabled, operands, results), primitive);
        return apply_again(changed, operands, results);
      });
}

Leaves select_each(const Array& predicate, LeafSpan if_true, LeafSpan if_false) {
  Leaves chosen;
  for (size_t i = 0; i < if_true.size(); ++i) {
    const bool is_same = node_of(if_true[i]) == node_of(if_false[i]);
    chosen.push_back(is_same
                         ? if_true[i]
                         : prim::select(beside(if_true[i], predicate), if_true[i], if_false[i]));
  }
  return chosen;
}

}  // namespace weft::detail
