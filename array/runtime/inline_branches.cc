#include "weft/array/runtime/inline_branches.h"

#include <deque>
#include <span>
#include <vector>

namespace weft::detail {
namespace {

using ValueId = Function::ValueId;
using ValueIds = Function::ValueIds;

class Inliner {
 public:
  explicit Inliner(const Closure& closure) {
    const Function& function = closure.function;
    ValueIds arguments;
    for (size_t i = 0; i < function.inputs.size() - closure.captures.size(); ++i) {
      const Function::Value& value = function[function.inputs[static_cast<int>(i)]];
      arguments.push_back(
          result_.function.add_input(Node(value.dtype, Layout(value.layout), *value.backend)));
    }
    result_.function.outputs = add(closure, arguments);
  }

  Closure take() && { return std::move(result_); }

 private:
  // Returns its outputs.
  ValueIds add(const Closure& closure, ValueIds inputs) {
    const Function& function = closure.function;
    for (const NodeRef& capture : closure.captures) {
      result_.captures.push_back(capture);
      inputs.push_back(result_.function.add_input(*capture));
    }
    std::vector<ValueId> images(function.values.size());
    for (int i = 0; i < inputs.size(); ++i) images[function.inputs[i]] = inputs[i];
    const auto images_of = [&](ValueIds ids) {
      for (ValueId& id : ids) id = images[id];
      return ids;
    };
    for (const auto& [primitive, operands, first, count, origin] : function.equations) {
      const auto results = std::span(function.values).subspan(first, count);
      const Cond* cond = std::get_if<Cond>(&primitive);
      if (cond == nullptr || !cond->both || cond->has_effect) {
        const ValueId made = add(primitive, images_of(operands), origin, results);
        for (int i = 0; i < count; ++i) images[first + i] = made + i;
        continue;
      }
      // Later views count on results in C order.
      const ValueIds outputs = add(cond->both->closure(), images_of(operands));
      for (int i = 0; i < count; ++i) {
        images[first + i] = add(Map{ScalarOp::kCopy}, {outputs[i]}, origin, results.subspan(i, 1));
      }
    }
    return images_of(function.outputs);
  }

  ValueId add(const Primitive& primitive, ValueIds operands, const Origin& origin,
              std::span<const Function::Value> results) {
    std::deque<Node> nodes;
    SmallVector<Node*, 4> like;
    for (const Function::Value& value : results) {
      like.push_back(&nodes.emplace_back(value.dtype, value.shape(), *value.backend));
    }
    return result_.function.add_equation(primitive, std::move(operands), origin, like);
  }

  Closure result_;
};

}  // namespace

Closure inline_branches(const Closure& closure) { return Inliner(closure).take(); }

}  // namespace weft::detail
