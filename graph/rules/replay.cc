#include "weft/graph/rules/replay.h"

#include <algorithm>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {

Leaves apply_again(const Primitive& primitive, LeafSpan operands,
                   std::span<const ArrayType> results) {
  if (const auto* call = std::get_if<Call>(&primitive)) return detail::call(call->callee, operands);
  if (const auto* loop = std::get_if<Loop>(&primitive)) return apply_loop(*loop, operands);
  if (const auto* cond = std::get_if<Cond>(&primitive)) return apply_cond(*cond, operands);
  if (is<HostCall>(primitive)) {
    return prim::arrays_of(
        apply_black_box(primitive, prim::nodes_of(in_c_order(operands)), results));
  }
  if (const auto* rule = std::get_if<CustomRule>(&primitive)) {
    return prim::arrays_of(
        apply_custom_rule(*rule, prim::nodes_of(operands), static_cast<int>(results.size())));
  }
  const auto& [dtype, shape, backend] = results[0];
  if (is_reshape(primitive)) return {prim::reshape(operands[0], shape)};
  if (const View* view = std::get_if<View>(&primitive)) {
    return {Array(apply_view(*view, node_of(operands[0]), shape))};
  }
  if (is<Iota>(primitive)) return {Array(apply_iota(shape[0], *backend))};
  if (is<Transfer>(primitive)) return {prim::transfer(operands[0], Device(*backend))};
  if (is<Compress, SearchSorted>(primitive)) {
    return {Array(apply(primitive, prim::nodes_of(in_c_order(operands)), dtype, shape))};
  }
  return {Array(apply(primitive, prim::nodes_of(operands), dtype, shape))};
}

Leaves replay(const Closure& closure, LeafSpan arguments, const Rewrite& rewrite) {
  const Function& function = closure.function;
  Leaves values(function.values.size());
  for (size_t i = 0; const Function::ValueId input : function.inputs) {
    values[input] =
        i < arguments.size() ? arguments[i] : Array(closure.captures[i - arguments.size()]);
    ++i;
  }
  for (const auto& [primitive, operand_ids, first, count, origin] : function.equations) {
    const OriginScope scope(origin);
    SmallVector<Array, kMaxArity> operands;
    for (const Function::ValueId id : operand_ids) operands.push_back(values[id]);
    SmallVector<ArrayType, 1> types;
    for (int i = 0; i < count; ++i) types.push_back(function[first + i].type());
    std::ranges::move(rewrite(primitive, operands, types), values.begin() + first);
  }
  return values;
}

Leaves outputs_of(const Closure& closure, LeafSpan values) {
  Leaves outputs;
  for (const Function::ValueId output : closure.function.outputs) outputs.push_back(values[output]);
  return outputs;
}

Callee::Ref rewritten(const Callee& callee, const Rewrite& rewrite) {
  const auto run = [&](LeafSpan arguments) { return inlined(callee, arguments, rewrite); };
  return stage(argument_types(callee), run).callee;
}

Primitive with_callees(Primitive primitive,
                       const std::function<Callee::Ref(const Callee::Ref&)>& change) {
  if (auto* call = std::get_if<Call>(&primitive)) call->callee = change(call->callee);
  if (auto* loop = std::get_if<Loop>(&primitive)) loop->body = change(loop->body);
  if (auto* cond = std::get_if<Cond>(&primitive)) {
    for (Callee::Ref& branch : cond->branches) branch = change(branch);
  }
  return primitive;
}

Leaves apply_silently(const Primitive& primitive, LeafSpan operands,
                      std::span<const ArrayType> results) {
  return results.empty() ? Leaves() : apply_again(silenced(primitive), operands, results);
}

Primitive silenced(const Primitive& primitive) {
  return with_callees(primitive, [](const Callee::Ref& callee) { return silenced(callee); });
}

Callee::Ref silenced(const Callee::Ref& callee) {
  if (!callee->has_effect()) return callee;
  return *derived(*callee, "silent", [&] { return rewritten(*callee, apply_silently); });
}

Types result_types(const TapeEntry& entry) {
  Types types;
  for (const NodeRef& result : entry.results) types.push_back(ArrayType::of(*result));
  return types;
}

}  // namespace weft::detail
