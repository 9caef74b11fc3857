#include "weft/array/ir/function.h"

#include <utility>

#include "weft/array/base/hash.h"

namespace weft::detail {

Function::ValueId Function::add_input(const Node& like) {
  const ValueId id = values.size();
  values.emplace_back(Value{like.dtype, like.size, like.layout, &like.backend, -1, id})
      .layout.offset = 0;
  inputs.push_back(id);
  return id;
}

Function::ValueId Function::add_equation(Primitive primitive, ValueIds operands,
                                         const Origin& origin, Operands like) {
  const ValueId first = values.size();
  const View* view = std::get_if<View>(&primitive);
  for (const Node* node : like) {
    Value value = {node->dtype, node->size, {}, &node->backend, equations.size(), values.size()};
    if (view != nullptr || is<CustomRule>(primitive)) {
      const Value& viewed = values[operands[values.size() - first]];
      value.layout = view != nullptr ? view->apply(viewed.layout, node->shape()) : viewed.layout;
      value.storage = viewed.storage;
    } else {
      value.layout = Layout(node->shape());
    }
    values.emplace_back(std::move(value));
  }
  equations.emplace_back(
      Equation{std::move(primitive), std::move(operands), first, values.size() - first, origin});
  return first;
}

uint32_t Function::hash() const {
  Hasher hasher;
  for (const Value& value : values) {
    hasher.add(value.dtype.itemsize()).add(value.layout.offset);
    hasher.add_each(value.shape()).add_each(value.layout.strides);
  }
  for (const Equation& equation : equations) {
    hasher.add(hash_of(equation.primitive)).add_each(equation.operands);
  }
  return hasher.add_each(outputs).add_each(optional_outputs).add_each(held).value();
}

int64_t Function::bytes() const {
  return int64_t{sizeof(Function)} + values.heap_bytes() + equations.heap_bytes();
}

}  // namespace weft::detail
