#include "weft/array/runtime/operation.h"

#include <utility>

#include "weft/array/ir/function.h"
#include "weft/array/runtime/plan_cache.h"

namespace weft::detail {
namespace {

struct LoneOperation {
  LoneOperation(const Primitive& primitive, Operands operands, Operands results) {
    for (const Node* operand : operands) {
      function.add_input(*operand);
      inputs.push_back(binding_of(*operand));
    }
    const Function::ValueId first =
        function.add_equation(primitive, function.inputs, Origin::current(), results);
    for (int i = 0; i < std::ssize(results); ++i) function.outputs.push_back(first + i);
  }

  // Calls `use` with the number and the buffer of each result.
  template <class Use>
  void run(const Use& use) const {
    const std::shared_ptr<const CompiledPlan> compiled = cached_plan(function);
    CompiledPlan::Buffers buffers = compiled->run(inputs);
    for (int i = 0; const std::optional<Plan::Output>& output : compiled->plan().outputs) {
      use(i++, std::move(buffers[output->buffer]));
    }
  }

  Function function;
  Bindings inputs;
};

}  // namespace

BufferRef run_operation(const Primitive& primitive, Operands operands, Node& result) {
  Node* const results[] = {&result};
  BufferRef elements;
  LoneOperation(primitive, operands, results).run([&](int, BufferRef made) {
    elements = std::move(made);
  });
  return elements;
}

void run_and_publish(const Primitive& primitive, Operands operands, const Results& results) {
  SmallVector<Node*, 4> nodes;
  for (const NodeRef& result : results) nodes.push_back(result.get());
  LoneOperation(primitive, operands, nodes).run([&](int i, BufferRef made) {
    nodes[i]->publish(std::move(made));
  });
}

void run_in_place(const Primitive& primitive, Operands operands) {
  LoneOperation write(primitive, operands, operands.first(1));
  write.function.donated = {write.function.inputs[0]};
  // Where a slice starts goes into the binding, so that a loop over rows has one plan.
  if (auto* update = std::get_if<UpdateSlice>(&write.function.equations[0].primitive)) {
    const Function::Value& base = write.function.values.back();
    for (int axis = 0; int64_t& start : update->region.start) {
      write.inputs[0].offset +=
          std::exchange(start, 0) * base.layout.strides[axis++] * base.dtype.itemsize();
    }
  }
  write.run([](int, const BufferRef&) {});
}

}  // namespace weft::detail
