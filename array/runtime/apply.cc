#include "weft/array/runtime/apply.h"

#include <algorithm>
#include <array>
#include <optional>

#include "weft/array/ir/derivative_reads.h"
#include "weft/array/runtime/backlog.h"
#include "weft/array/runtime/closure.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/runtime/interception.h"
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

// Whatever the function, nothing is computed from opaque elements but some complex arithmetic.
void check_opaque(const Primitive& primitive, Operands operands, DType result) {
  const auto check = [&](DType dtype) {
    if (!is_opaque(dtype) || moves_whole_elements(primitive)) [[likely]]
      return;
    if (!is_complex(dtype) || !takes_complex(primitive)) refuse_opaque(dtype);
    check_dtype(real_dtype(dtype), operands[0]->backend);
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
  if (!is_opaque(node.dtype) && !is_opaque(operands[0]->dtype) &&
      run_directly(map, operands, node, buffer)) [[likely]]
    return buffer;
  return run_operation(map, operands, node);
}

BufferRef compute_now(Node& node, const Primitive& primitive, Operands operands) {
  if (is<View>(primitive)) return operands[0]->buffer();
  if (const Map* map = std::get_if<Map>(&primitive)) return compute_now(node, *map, operands);
  return run_operation(primitive, operands, node);
}

bool is_large(const Node* node) { return node->size > node->backend.traits().eager_limit; }

// Whether a gather takes whole rows, which a device with bands can hand straight to their consumer.
// It keeps its source alive meanwhile, and so must be no smaller than that.
bool gathers_many_rows(const Node& node, const Gather& gather, Operands operands) {
  constexpr int64_t kShortestRow = 8;
  return node.backend.traits().band != nullptr && gather.axis == 0 && is_large(&node) &&
         node.size >= std::max(operands[0]->size, kShortestRow * operands[1]->size);
}

// Whether a kernel might do this operation and a later one together.
bool gains_by_waiting(const Node& node, const Primitive& primitive, Operands operands) {
  const Node& domain = is<Reduce>(primitive) ? *operands[0] : node;
  if (domain.size > node.backend.traits().most_points) return false;
  if (is<Reduce>(primitive)) return is_large(operands[0]);
  if (is<Gather>(primitive)) return gathers_many_rows(node, std::get<Gather>(primitive), operands);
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
  // A bad index is an error of the call.
  if (is<Gather>(primitive)) evaluate(operands.subspan(1));
  const Backlog backlog = limit_backlog(primitive, operands);
  const bool waits = !backlog.is_urgent && (!is<Map>(primitive) || backlog.has_reduction);
  return waits ? std::optional(backlog) : std::nullopt;
}

[[gnu::noinline]] void complete_with_recipe(Node& node, const Primitive& primitive,
                                            Operands operands) {
  const bool needs_value = !node.abstract && !node.computed();
  const auto backlog = needs_value ? try_to_defer(node, primitive, operands) : std::nullopt;
  const std::shared_ptr<Recipe> recipe = make_recipe(node.tracked(), primitive, operands);
  if (!node.computed() || node.descends_from_variable()) node.recipe = recipe;
  if (backlog) {
    recipe->deferral.backlog = *backlog;
  } else if (needs_value) {
    evaluate(&node);
  }
  for (const std::shared_ptr<Trace>& trace : node.traces) {
    record(*trace, {{NodeRef::share(&node)}, recipe});
  }
  if (backlog) note_deferral(node);
}

// Whether the operation costs too much, or may fail, to be done for a branch that may not be taken.
// A small check is tried, since its result may be needed for a shape.
bool stays_in_branch(Node& node, const Primitive& primitive, Operands operands) {
  if (is<View>(primitive)) return false;
  if (is_large(&node) || std::ranges::any_of(operands, is_large)) return true;
  if (!can_fail(primitive)) return false;
  if (!std::ranges::all_of(operands, &Node::computed)) return true;
  try {
    compute_now(node, primitive, operands);
    return false;
  } catch (const Error&) {
    return true;
  }
}

[[gnu::noinline]] void join_traces(Node& node, const Primitive& primitive, Operands operands) {
  const bool stays =
      ScopedTrace::innermost_branch() != nullptr && stays_in_branch(node, primitive, operands);
  const Followers followers(primitive, operands, stays);
  for (const std::shared_ptr<Trace>& trace : followers.traces) {
    if (!node.traces.contains(trace)) node.traces.push_back(trace);
  }
  node.abstract = followers.is_abstract;
}

// Completes a node that no other thread can see yet.
void complete(Node& node, const Primitive& primitive, Operands operands) {
  check_dtype(node.dtype, node.backend);
  const auto is_traced = [](const Node* operand) { return !operand->traces.empty(); };
  if (std::ranges::any_of(operands, is_traced) || ScopedTrace::innermost_branch() != nullptr)
      [[unlikely]] {
    join_traces(node, primitive, operands);
  }
  const bool is_small = !is_large(&node) && (!is<Reduce>(primitive) || !is_large(operands[0]));
  if ((is_small || is<View>(primitive)) && !node.abstract &&
      std::ranges::all_of(operands, &Node::computed)) {
    node.publish(compute_now(node, primitive, operands));
    if (node.traces.empty()) return;
  }
  complete_with_recipe(node, primitive, operands);
}

// `intercept`, for an operation with one result.
template <class Apply>
[[gnu::noinline]] NodeRef intercept_one(const Primitive& primitive, Operands operands,
                                        const Apply& apply, bool overwrites_first = false) {
  const auto as_results = [&](Operands values) { return Results{apply(values)}; };
  return intercept(primitive, operands, as_results, overwrites_first)[0];
}

// Whether `node` is computed and fills its buffer, which only its holder can see.
bool owns_its_buffer(const Node& node) {
  return node.is_unique() && node.computed() && node.buffer()->writable() &&
         node.layout.offset == 0 && node.layout.contiguous();
}

// Whether only derivatives follow a write, none of which reads its base.
bool may_lose_base(const Primitive& primitive, Operands operands) {
  const auto differentiates = [](const std::shared_ptr<Trace>& trace) {
    return trace->kind() == Trace::Kind::kReverse || trace->kind() == Trace::Kind::kForward;
  };
  return !derivative_reads_operand(primitive, 0, false) &&
         std::ranges::all_of(Followers(primitive, operands).traces, differentiates);
}

// A new node for a write that takes over the buffer of its base.
NodeRef write_over_base(const Primitive& primitive, Operands operands) {
  if (is_intercepted(primitive, operands)) {
    const auto again = [&](Operands values) { return write_over_base(primitive, values); };
    return intercept_one(primitive, operands, again, /*overwrites_first=*/true);
  }
  const Node& base = *operands[0];
  NodeRef node = NodeRef::adopt(new Node(base.dtype, base.shape(), base.backend));
  node->traces = Followers(primitive, operands).traces;
  run_in_place(primitive, operands);
  node->publish(base.buffer());
  complete_with_recipe(*node, primitive, operands);
  return node;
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
  if (is_intercepted(primitive, operands)) [[unlikely]] {
    return intercept_one(primitive, operands,
                         [&](Operands values) { return apply(primitive, values, dtype, shape); });
  }
  check_opaque(primitive, operands, dtype);
  NodeRef node = NodeRef::adopt(new Node(dtype, shape, common_backend(operands)));
  complete(*node, primitive, operands);
  return node;
}

NodeRef apply_view(View view, Node* operand, const Shape& shape) {
  if (ScopedTrace::any_forward() && is_followed_forward(view, {&operand, 1})) [[unlikely]] {
    return intercept_one(view, {&operand, 1},
                         [&](Operands values) { return apply_view(view, values[0], shape); });
  }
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
  const Primitive transfer = Transfer{&operand->backend};
  if (is_intercepted(transfer, {&operand, 1})) {
    return intercept_one(transfer, {&operand, 1},
                         [&](Operands values) { return apply_transfer(values[0], destination); });
  }
  NodeRef node = NodeRef::adopt(new Node(operand->dtype, operand->shape(), destination));
  complete(*node, transfer, {&operand, 1});
  return node;
}

Results apply_custom_rule(const CustomRule& rule, Operands operands, int results) {
  if (is_intercepted(rule, operands)) {
    return intercept(rule, operands,
                     [&](Operands values) { return apply_custom_rule(rule, values, results); });
  }
  const Followers followers(rule, operands);
  const Operands values = operands.first(results);
  if (!followers.is_abstract) evaluate(values);
  Results aliases;
  for (const Node* value : values) {
    aliases.push_back(make_alias(*value));
    if (!followers.is_abstract) aliases.back()->publish(value->buffer());
  }
  return adopt(std::move(aliases), followers, rule, operands);
}

Results apply_black_box(const Primitive& primitive, Operands operands,
                        std::span<const ArrayType> types) {
  if (is_intercepted(primitive, operands)) {
    return intercept(primitive, operands,
                     [&](Operands values) { return apply_black_box(primitive, values, types); });
  }
  const Followers followers(primitive, operands, /*stays_in_branch=*/true);
  Results results;
  for (const auto& [dtype, shape, backend] : types) {
    if (is<HostCall>(primitive)) check_opaque(primitive, operands, dtype);
    results.push_back(NodeRef::adopt(new Node(dtype, shape, *backend)));
  }
  if (!followers.is_abstract) {
    evaluate(operands);
    run_and_publish(primitive, operands, results);
  }
  return adopt(std::move(results), followers, primitive, operands);
}

Results apply_call(const Call& call, Operands operands) {
  if (is_intercepted(call, operands)) {
    return intercept(call, operands, [&](Operands values) { return apply_call(call, values); });
  }
  const Followers followers(call, operands);
  if (!followers.is_abstract) {
    return adopt(call.callee->compiled()(operands), followers, call, operands);
  }
  const Function& function = call.callee->function();
  Results results;
  for (const Function::ValueId id : function.outputs) {
    const Function::Value& value = function[id];
    results.push_back(NodeRef::adopt(new Node(value.dtype, Layout(value.layout), *value.backend)));
  }
  return adopt(std::move(results), followers, call, operands);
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
  return owns_its_buffer(node) && !node.tracked() && !node.is_in_a_table();
}

void apply_write(NodeRef& base, const Primitive& primitive, Operands rest) {
  SmallVector<Node*, 4> operands = {base.get()};
  operands.append(rest);
  check_opaque(primitive, operands, base->dtype);
  // A pending update of most of the base is better computed straight into a copy.
  const bool is_large_update = is<UpdateSlice>(primitive) &&
                               base->backend.traits().copies_around_updates && is_large(rest[0]) &&
                               !rest[0]->computed() && 4 * rest[0]->size >= 3 * base->size;
  // Where many updates land on few elements, as in a histogram, copying the base costs less than
  // storing their indices.
  const bool tries_in_place = !is_large_update && rest[0]->size <= 2 * base->size &&
                              std::ranges::none_of(operands, &Node::abstract);
  // The right side goes first: it may hold on to `base`, and it may throw.
  if (tries_in_place) evaluate(rest);
  // So may a sum of it that has not been read.
  if (tries_in_place && !base->is_unique()) make_room(base->backend);
  // The caller's reference to `base` may be what `rest` borrows.
  const bool is_in_place =
      tries_in_place && owns_its_buffer(*base) && std::ranges::count(rest, base.get()) == 0;
  if (is_in_place) common_backend(operands);
  if (is_in_place && is_exclusive(*base) && std::ranges::none_of(rest, &Node::tracked)) {
    run_in_place(primitive, operands);
  } else if (is_in_place && may_lose_base(primitive, operands)) {
    base = write_over_base(primitive, operands);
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
  if (ScopedTrace::any_forward()) share_tangents(*argument, *node);
  return node;
}

NodeRef make_placeholder(const ArrayType& type, const std::shared_ptr<Trace>& trace) {
  NodeRef node = NodeRef::adopt(new Node(type.dtype, type.shape, *type.backend));
  node->traces.push_back(trace);
  node->abstract = true;
  return node;
}

}  // namespace weft::detail
