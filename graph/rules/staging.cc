#include "weft/graph/rules/staging.h"

#include <algorithm>
#include <utility>

#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/callee_cache.h"
#include "weft/graph/rules/replay.h"

namespace weft::detail {

Array Staging::placeholder(const ArrayType& type) const {
  return Array(make_placeholder(type, scope_.trace()));
}

Leaves Staging::placeholders(std::span<const ArrayType> types) const {
  Leaves all;
  for (const ArrayType& type : types) all.push_back(placeholder(type));
  return all;
}

Staged Staging::finish(LeafSpan inputs, LeafSpan outputs, Lifting lifting) {
  const auto from = prim::nodes_of(inputs);
  const auto to = prim::nodes_of(outputs);
  std::vector<NodeRef> lifted;
  Closure closure = close_over(needed_for(scope_.close(), to, from), from, to, lifting, lifted);

  // A callee takes its arguments in C order, so it is traced again if one was not.
  const auto is_in_order = [](const auto& node) { return node->layout.contiguous(); };
  if (!std::ranges::all_of(lifted, is_in_order) || !std::ranges::all_of(from, is_in_order)) {
    const Leaves captures = prim::arrays_of(lifted);
    const auto again = [&](LeafSpan arguments) {
      return outputs_of(closure, replay(closure, arguments));
    };
    Staged ordered = stage(types_of(joined({inputs, captures})), again, lifting);
    return {std::move(ordered.callee), joined({captures, ordered.captures})};
  }
  const Callee::Ref callee = lifting == Lifting::kArrays
                                 ? cached_callee(std::move(closure), lifted)
                                 : std::make_shared<const Callee>(std::move(closure));
  return {callee, prim::arrays_of(lifted)};
}

Staged stage(std::span<const ArrayType> inputs, const LeafFunction& function, Lifting lifting) {
  Staging staging;
  const Leaves placeholders = staging.placeholders(inputs);
  return staging.finish(placeholders, function(placeholders), lifting);
}

Types argument_types(const Callee& callee) {
  const Function& function = callee.function();
  Types types;
  for (int i = 0; i < callee.arguments(); ++i) types.push_back(function[function.inputs[i]].type());
  return types;
}

Types result_types(const Callee& callee) {
  const Function& function = callee.function();
  Types types;
  for (const Function::ValueId output : function.outputs) types.push_back(function[output].type());
  return types;
}

Array filled(const ArrayType& type, int number) {
  if (is_opaque(type.dtype)) {
    const ScopedContext beside({.device = Device(*type.backend)});
    return zeros(type.shape, type.dtype);
  }
  return prim::broadcast(prim::constant(number, type.dtype, Device(*type.backend)), type.shape);
}

Leaves in_c_order(LeafSpan arrays) {
  Leaves ordered;
  for (const Array& array : arrays) ordered.push_back(prim::in_c_order(array));
  return ordered;
}

}  // namespace weft::detail
