#include "weft/array/core/apply.h"

#include <algorithm>
#include <array>

#include "weft/array/core/backlog.h"
#include "weft/array/core/evaluate.h"
#include "weft/array/core/trace.h"
#include "weft/array/core/words.h"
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

void inherit_traces(Node& node, const Primitive& primitive, Operands operands) {
  for (const Node* operand : operands) {
    if (operand->traces.empty()) [[likely]]
      continue;
    check_not_escaped(*operand);
    node.abstract |= operand->abstract;
    const CustomRule* custom = std::get_if<CustomRule>(&primitive);
    const bool stops_gradient = custom != nullptr && !custom->rule;
    for (const std::shared_ptr<Trace>& trace : operand->traces) {
      const bool follows =
          trace->open() && (!stops_gradient || trace->kind() == Trace::Kind::kAbstract);
      if (follows && !node.traces.contains(trace)) node.traces.push_back(trace);
    }
  }
}

// The short path, for a node whose operands are computed: no plan and no lock.
BufferRef compute_now(const Node& node, const Map& map, Operands operands) {
  BufferRef buffer = node.backend.allocate(node.bytes());
  if (is_opaque(node.dtype) || !node.backend.run_directly(map, operands, node, *buffer))
      [[unlikely]] {
    run_steps(lower(node, map, operands), node.backend, *buffer);
  }
  return buffer;
}

BufferRef compute_now(const Node& node, const Primitive& primitive, Operands operands) {
  if (std::holds_alternative<View>(primitive)) return operands[0]->buffer();
  if (const Map* map = std::get_if<Map>(&primitive)) return compute_now(node, *map, operands);
  BufferRef buffer = node.backend.allocate(node.bytes());
  run_steps(lower(node, primitive, operands), node.backend, *buffer);
  return buffer;
}

// A transform reads a recipe's operands long after the call, so it needs them as they are now.
std::shared_ptr<Recipe> make_recipe(const Node& node, const Primitive& primitive,
                                    Operands operands) {
  if (!node.tracked() || std::holds_alternative<View>(primitive) ||
      std::ranges::none_of(operands, &Node::is_volatile)) {
    return std::make_shared<Recipe>(primitive, operands);
  }
  SmallVector<NodeRef, kMaxArity> held;
  SmallVector<Node*, kMaxArity> stable;
  for (Node* operand : operands) {
    stable.push_back(operand->tracked() ? operand : held.emplace_back(detach(operand)).get());
  }
  return std::make_shared<Recipe>(primitive, stable);
}

// Completes a node that no other thread can see yet.
void schedule(Node& node, const Primitive& primitive, Operands operands) {
  check_dtype(node.dtype, node.backend);
  inherit_traces(node, primitive, operands);
  const bool ready = std::ranges::all_of(operands, &Node::computed);
  const bool is_view = std::holds_alternative<View>(primitive);
  const bool is_large_map =
      !is_view && is_fusible(primitive) && node.size > node.backend.traits().eager_limit;
  const bool defer =
      is_view ? !ready : is_large_map && std::ranges::none_of(operands, &Node::is_volatile);
  if (node.abstract) {
    // Nothing happens until the transform has seen the whole function.
  } else if (std::holds_alternative<CustomRule>(primitive)) {
    evaluate(operands[0]);
    node.publish(operands[0]->buffer());
  } else if (defer) {
    node.backlog = limit_backlog(operands);
  } else if (ready && !is_large_map) {
    node.publish(compute_now(node, primitive, operands));
  }
  if (node.computed() && node.traces.empty()) return;
  node.recipe = make_recipe(node, primitive, operands);
  if (!node.abstract && !defer) evaluate(&node);
  for (const std::shared_ptr<Trace>& trace : node.traces) trace->record(node);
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
  schedule(*node, primitive, operands);
  return node;
}

NodeRef apply_view(View view, Node* operand, const Shape& shape) {
  NodeRef node = NodeRef::adopt(
      new Node(operand->dtype, view.apply(operand->layout, shape), operand->backend));
  schedule(*node, std::move(view), {&operand, 1});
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

NodeRef apply_iota(int64_t count, Backend& backend) {
  NodeRef node = NodeRef::adopt(new Node(int64, Shape{count}, backend));
  schedule(*node, Iota(), {});
  return node;
}

NodeRef apply_transfer(Node* operand, Backend& destination) {
  NodeRef node = NodeRef::adopt(new Node(operand->dtype, operand->shape(), destination));
  schedule(*node, Transfer{&operand->backend}, {&operand, 1});
  return node;
}

NodeRef apply_custom_rule(const CustomRule& rule, Operands operands) {
  NodeRef node = make_alias(*operands[0]);
  schedule(*node, rule, operands);
  return node;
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
    if (gives && backend.run_directly(map, operands, *donor, *donor->buffer())) {
      return NodeRef::share(donor);
    }
  }
  NodeRef node = NodeRef::adopt(new Node(model.dtype, model.shape(), backend));
  node->publish(compute_now(*node, map, operands));
  return node;
}

bool is_exclusive(const Node& node) {
  return node.references() == 1 && node.computed() && node.buffer()->writable() &&
         node.layout.offset == 0 && node.layout.contiguous() && !node.tracked() && !node.call &&
         !node.contiguous_copy && !node.unrounded;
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
  // The caller's reference to `base` may be what `rest` borrows.
  const auto forbids = [&](const Node* node) { return node == base.get() || node->tracked(); };
  if (tries_in_place && is_exclusive(*base) && std::ranges::none_of(rest, forbids)) {
    run_steps(lower(*base, primitive, operands, {}, /*first_pass=*/1), common_backend(operands),
              *base->buffer());
  } else {
    base = apply(primitive, operands, base->dtype, base->shape());
  }
  if (base->computed()) base->buffer()->mark_written();
}

NodeRef start_tracking(Node* argument, const std::shared_ptr<Trace>& trace) {
  const bool is_read_later = trace->kind() != Trace::Kind::kAbstract;
  const NodeRef value = is_read_later ? detach(argument) : NodeRef::share(argument);
  argument = value.get();
  NodeRef node = make_alias(*argument);
  node->traces.push_back(trace);
  schedule(*node, View{Broadcast()}, {&argument, 1});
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
