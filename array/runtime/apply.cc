#include "weft/array/runtime/apply.h"

#include <algorithm>
#include <array>
#include <optional>

#include "weft/array/runtime/backlog.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/runtime/observer.h"
#include "weft/array/runtime/operation.h"
#include "weft/array/runtime/tracing.h"
#include "weft/array/schedule/fusion.h"
#include "weft/array/schedule/words.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

Backend& common_backend(Operands operands) {
  Backend& backend = operands[0]->backend;
  for (const Node* operand : operands) {
    if (&operand->backend != &backend) {
      throw DeviceError(message("operands are on different devices, {} and {}; move one with to()",
                                backend.traits().description,
                                operand->backend.traits().description));
    }
  }
  return backend;
}

// Whatever the function, nothing is ever computed from opaque elements.
void check_opaque(const Primitive& primitive, Operands operands, DType result) {
  const auto check = [&](DType dtype) {
    if (is_opaque(dtype) && !moves_whole_elements(primitive)) [[unlikely]]
      refuse_opaque(dtype);
  };
  for (const Node* operand : operands) check(operand->dtype);
  check(result);
}

// The one short path: a small map of computed operands needs no plan and no lock.
bool run_directly(const Map& map, Operands operands, const Node& result, BufferRef& output) {
  return !LaunchObserver::any() && result.backend.run_directly(map, operands, result, output);
}

// For a small node whose operands are computed.
BufferRef compute_now(Node& node, const Map& map, Operands operands) {
  BufferRef buffer;
  if (!is_opaque(node.dtype) && run_directly(map, operands, node, buffer)) [[likely]]
    return buffer;
  return run_operation(map, operands, node);
}

BufferRef compute_now(Node& node, const Primitive& primitive, Operands operands) {
  if (is<View>(primitive)) return operands[0]->buffer();
  if (const Map* map = std::get_if<Map>(&primitive)) return compute_now(node, *map, operands);
  return run_operation(primitive, operands, node);
}

bool is_large(const Node* node) { return node->size > node->backend.traits().eager_limit; }

// Whether a kernel might do this operation and a later one together.
bool gains_by_waiting(const Node& node, const Primitive& primitive, Operands operands) {
  if (!node.backend.traits().fuses_passes) return false;
  if (is<Reduce>(primitive)) return is_large(operands[0]);
  if (is<Concatenate>(primitive)) return is_large(&node) && operands.size() <= kMaxFusedParts;
  return is<Matmul>(primitive) ? is_large(&node) : is<Map>(primitive);
}

// The backlog of the node if it is to stay pending.
std::optional<Backlog> try_to_defer(const Node& node, const Primitive& primitive,
                                    Operands operands) {
  if (is<View>(primitive)) return limit_backlog(primitive, operands);
  if (std::ranges::any_of(operands, &Node::is_volatile)) return std::nullopt;
  if (is_fusible(primitive) && is_large(&node)) return limit_backlog(primitive, operands);
  if (!gains_by_waiting(node, primitive, operands)) return std::nullopt;
  const Backlog backlog = limit_backlog(primitive, operands);
  const bool waits = !backlog.is_urgent && (!is<Map>(primitive) || backlog.has_reduction);
  return waits ? std::optional(backlog) : std::nullopt;
}

[[gnu::noinline]] void complete_with_recipe(Node& node, const Primitive& primitive,
                                            Operands operands) {
  const bool needs_value = !node.abstract && !node.computed();
  const auto backlog = needs_value ? try_to_defer(node, primitive, operands) : std::nullopt;
  node.recipe = make_recipe(node.tracked(), primitive, operands);
  if (backlog) {
    node.recipe->deferral.backlog = *backlog;
  } else if (needs_value) {
    evaluate(&node);
  }
  for (const std::shared_ptr<Trace>& trace : node.traces) {
    trace->record({{NodeRef::share(&node)}, node.recipe});
  }
  if (backlog) note_deferral(node);
}

// Completes a node that no other thread can see yet.
void complete(Node& node, const Primitive& primitive, Operands operands) {
  check_dtype(node.dtype, node.backend);
  const auto is_traced = [](const Node* operand) { return !operand->traces.empty(); };
  if (std::ranges::any_of(operands, is_traced)) [[unlikely]]
    node.abstract = inherit_traces(node.traces, primitive, operands);
  const bool is_small = !is_large(&node) && (!is<Reduce>(primitive) || !is_large(operands[0]));
  if ((is_small || is<View>(primitive)) && std::ranges::all_of(operands, &Node::computed)) {
    node.publish(compute_now(node, primitive, operands));
    if (node.traces.empty()) return;
  }
  complete_with_recipe(node, primitive, operands);
}

NodeRef make_alias(const Node& node) {
  return NodeRef::adopt(new Node(node.dtype, Layout(node.layout), node.backend));
}

}  // namespace

void check_dtype(DType dtype, const Backend& backend) {
  if (backend.traits().has_float64 || dtype != float64) [[likely]]
    return;
  throw DTypeError(
      message("{} has no float64; use astype(float32) on the CPU, and Precision::single",
              backend.traits().description));
}

NodeRef apply(const Primitive& primitive, Operands operands, DType dtype, const Shape& shape) {
  check_opaque(primitive, operands, dtype);
  NodeRef node = NodeRef::adopt(new Node(dtype, shape, common_backend(operands)));
  complete(*node, primitive, operands);
  return node;
}

NodeRef apply_view(View view, Node* operand, const Shape& shape) {
  NodeRef node = NodeRef::adopt(
      new Node(operand->dtype, view.apply(operand->layout, shape), operand->backend));
  complete(*node, std::move(view), {&operand, 1});
  return node;
}

NodeRef detach(Node* node) {
  if (!node->is_volatile()) return NodeRef::share(node);
  return apply(Map{ScalarOp::kCopy}, {&node, 1}, node->dtype, node->shape());
}

NodeRef make_scalar(DType dtype, Backend& backend) {
  if (is_opaque(dtype)) refuse_opaque(dtype);
  check_dtype(dtype, backend);
  return make_constant(dtype, Layout(), backend.allocate_scalar(dtype), backend);
}

NodeRef make_uninitialized(DType dtype, const Shape& shape, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(dtype, shape, backend));
  if (is_large(node.get())) make_room(backend);
  node->publish(backend.allocate(node->bytes()));
  return node;
}

NodeRef apply_iota(int64_t count, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(int64, Shape{count}, backend));
  complete(*node, Iota(), {});
  return node;
}

NodeRef apply_transfer(Node* operand, Backend& destination) {
  NodeRef node = NodeRef::adopt(new Node(operand->dtype, operand->shape(), destination));
  complete(*node, Transfer{&operand->backend}, {&operand, 1});
  return node;
}

Results apply_custom_rule(const CustomRule& rule, Operands operands, int results) {
  const TracedOperation traced(rule, operands);
  const Operands values = operands.first(results);
  if (!traced.is_abstract()) evaluate(values);
  Results aliases;
  for (const Node* value : values) {
    aliases.push_back(make_alias(*value));
    if (!traced.is_abstract()) aliases.back()->publish(value->buffer());
  }
  return traced.adopt(std::move(aliases));
}

Results apply_host_call(const HostCall& call, Operands operands, DType dtype,
                        std::span<const Shape> shapes) {
  const TracedOperation traced(call, operands);
  Results results;
  for (const Shape& shape : shapes) {
    results.push_back(NodeRef::adopt(new Node(dtype, shape, common_backend(operands))));
    check_opaque(call, operands, dtype);
  }
  if (!traced.is_abstract()) {
    evaluate(operands);
    run_and_publish(call, operands, results);
  }
  return traced.adopt(std::move(results));
}

Results apply_call(const Call& call, Operands operands) {
  const TracedOperation traced(call, operands);
  if (!traced.is_abstract()) return traced.adopt(call.callee->compiled()(operands));
  const Function& function = call.callee->function();
  Results results;
  for (const Function::ValueId id : function.outputs) {
    const Function::Value& value = function[id];
    results.push_back(NodeRef::adopt(new Node(value.dtype, Layout(value.layout), *value.backend)));
  }
  return traced.adopt(std::move(results));
}

NodeRef try_small_arithmetic(ScalarOp op, Node* a, Node* b) {
  const Node& model = a->shape().empty() ? *b : *a;
  Backend& backend = model.backend;
  const auto is_ready = [](const Node* node) { return node->computed() && node->traces.empty(); };
  const bool fits = a->shape().empty() || b->shape().empty() || a->shape() == b->shape();
  if (!fits || model.size > backend.traits().eager_limit || &a->backend != &b->backend) return {};
  if (!is_ready(a) || !is_ready(b)) return {};
  const Map map = {op};
  const std::array operands = {a, b};
  for (Node* donor : operands) {
    const bool gives = is_exclusive(*donor) && donor->shape() == model.shape() && !donor->weak;
    if (!gives) continue;
    if (BufferRef output = donor->buffer(); run_directly(map, operands, *donor, output)) {
      return NodeRef::share(donor);
    }
  }
  NodeRef node = NodeRef::adopt(new Node(model.dtype, model.shape(), backend));
  node->publish(compute_now(*node, map, operands));
  return node;
}

bool is_exclusive(const Node& node) {
  return node.is_unique() && node.computed() && node.buffer()->writable() &&
         node.layout.offset == 0 && node.layout.contiguous() && !node.tracked() &&
         !node.is_in_a_table();
}

void apply_write(NodeRef& base, const Primitive& primitive, Operands rest) {
  SmallVector<Node*, 4> operands = {base.get()};
  operands.append(rest);
  check_opaque(primitive, operands, base->dtype);
  // Where many updates land on few elements, as in a histogram, copying the base costs less than
  // storing their indices.
  const bool tries_in_place =
      rest[0]->size <= 2 * base->size && std::ranges::none_of(operands, &Node::abstract);
  // The right side goes first: it may hold on to `base`, and it may throw.
  if (tries_in_place) evaluate(rest);
  // So may a sum of it that has not been read.
  if (tries_in_place && !base->is_unique()) make_room(base->backend);
  // The caller's reference to `base` may be what `rest` borrows.
  const auto forbids = [&](const Node* node) { return node == base.get() || node->tracked(); };
  if (tries_in_place && is_exclusive(*base) && std::ranges::none_of(rest, forbids)) {
    common_backend(operands);
    run_in_place(primitive, operands);
  } else {
    base = apply(primitive, operands, base->dtype, base->shape());
  }
  if (base->computed()) base->buffer()->mark_written();
}

NodeRef start_tracking(Node* argument, const std::shared_ptr<Trace>& trace) {
  const bool is_read_later = !trace->is_abstract();
  const NodeRef value = is_read_later ? detach(argument) : NodeRef::share(argument);
  argument = value.get();
  NodeRef node = make_alias(*argument);
  node->traces.push_back(trace);
  complete(*node, View{Broadcast()}, {&argument, 1});
  return node;
}

NodeRef make_placeholder(DType dtype, const Shape& shape, Backend& backend,
                         const std::shared_ptr<Trace>& trace) {
  NodeRef node = NodeRef::adopt(new Node(dtype, shape, backend));
  node->traces.push_back(trace);
  node->abstract = true;
  return node;
}

}  // namespace weft::detail
