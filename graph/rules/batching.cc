#include "weft/graph/rules/batching.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/slice_scope.h"
#include "weft/graph/rules/call.h"

namespace weft::detail {
namespace {

// An array of the replay. If it is batched, it has one more axis in front than it had in the trace.
struct Value {
  Array array;
  bool batched;
};

Array with_batch(const Value& value, int64_t size) {
  return value.batched ? value.array
                       : prim::broadcast(value.array, prepended(size, value.array.shape()));
}

std::vector<Array> arrays_of(std::span<const Value> values) {
  std::vector<Array> arrays;
  for (const Value& value : values) arrays.push_back(value.array);
  return arrays;
}

Dims prepended_to(int64_t first, Dims rest) {
  rest.insert_at(0, first);
  return rest;
}

Dims one_further(Dims axes) {
  for (int64_t& axis : axes) ++axis;
  return axes;
}

Subarray in_every_example(const Subarray& region) {
  return {prepended_to(0, region.start), prepended_to(1, region.step)};
}

// The batched form of an operation with one result, at least one of whose operands is batched.
class Batching {
 public:
  Batching(int64_t size, const Node& node, std::span<const Value> operands)
      : size_(size),
        dtype_(node.dtype),
        device_(node.backend),
        shape_(prepended(size, node.shape())),
        operands_(operands) {}

  Array operator()(const Map& map) const {
    std::vector<Array> operands;
    for (const Value& operand : operands_)
      operands.push_back(operand.batched ? aligned(operand.array) : operand.array);
    return rebuild(map, operands);
  }

  Array operator()(const View& view) const { return std::visit(*this, view.kind); }
  Array operator()(const Reshape&) const { return prim::reshape(batched(0), shape_); }
  Array operator()(const Broadcast&) const { return prim::broadcast(aligned(batched(0)), shape_); }
  Array operator()(const Transpose& transpose) const {
    return prim::transpose(batched(0), prepended_to(0, one_further(transpose.order)));
  }
  Array operator()(const Subarray& region) const {
    return prim::subarray(batched(0), in_every_example(region), shape_);
  }
  Array operator()(const Window& window) const {
    return prim::window(batched(0), {window.axis + 1, window.step, window.dilation}, shape_.back());
  }

  Array operator()(const UpdateSlice& update) const {
    return rebuild(UpdateSlice{in_every_example(update.region)});
  }
  Array operator()(const Concatenate& concatenate) const {
    return rebuild(Concatenate{concatenate.axis + 1});
  }
  Array operator()(const Reduce& reduce) const {
    return rebuild(Reduce{reduce.reduction, one_further(reduce.axes)});
  }
  Array operator()(const Scan& scan) const { return rebuild(Scan{scan.reduction, scan.axis + 1}); }
  Array operator()(const Sort& sort) const { return rebuild(sort); }
  Array operator()(const Matmul&) const {
    const Array& a = operands_[0].array;
    const Array& b = operands_[1].array;
    if (a.ndim() > 2) return prim::matmul(a, b);
    // Transposed, it is one tall product, and the cotangent of `a` is not one for each example.
    return prim::swap_axes(prim::matmul(prim::swap_axes(b, 1, 2), prim::swap_axes(a, 0, 1)), 1, 2);
  }

  Array operator()(const Gather& gather) const {
    const int axis = gather.axis;
    if (!any_batched_from(1)) return prim::gather(batched(0), indices_from(1), axis + 1);
    // A shared source is not broadcast, or its cotangent would be as large for each example.
    const Value& source = operands_[0];
    const Array picked =
        source.batched ? prim::gather(prim::move_axis(source.array, 0, axis), indices_from(1), axis)
                       : prim::gather(source.array, arrays_from(1), axis);
    return prim::move_axis(picked, axis, 0);
  }

  Array operator()(const Scatter& scatter) const {
    const bool indexes_batch = any_batched_from(2);
    const int place = indexes_batch ? scatter.axis : 0;
    Array base = prim::move_axis(batched(0), 0, place);
    prim::scatter(base, indices_from(2), scatter.axis + (indexes_batch ? 0 : 1),
                  prim::move_axis(batched(1), 0, place), scatter.combine);
    return prim::move_axis(base, place, 0);
  }

  // The mask decided a shape, so it is not batched.
  Array operator()(const Compress&) const {
    const Array values = prim::reshape(batched(0), {size_, operands_[1].array.size()});
    return prim::gather(values, prim::nonzero(prim::ravel(operands_[1].array)), 1);
  }

  Array operator()(const SearchSorted& search) const {
    if (!operands_[0].batched)
      return prim::search_sorted(operands_[0].array, batched(1), search.right);
    const Array& sorted = operands_[0].array;
    const Array values = batched(1);
    const auto precedes = [](const Array& a, const Array& b) { return (!(a >= b)) & (a == a); };
    // A bisection of every row at once. Each answer lies in [found, found + length].
    Array found = prim::broadcast(prim::constant(0, int64, sorted.device()), shape_);
    for (int64_t length = sorted.shape().back(); length > 0; length /= 2) {
      const int64_t step = length - length / 2;
      const Array indices[] = {examples(shape_.size()), found + (step - 1)};
      const Array probe = prim::gather(sorted, indices, 0);
      found = prim::select(search.right ? !precedes(values, probe) : precedes(probe, values),
                           found + step, found);
    }
    return found;
  }

  Array operator()(const Transfer&) const { return prim::transfer(batched(0), device_); }

  // These may have other numbers of results, and have rules of their own below.
  Array operator()(const HostCall&) const { return {}; }
  Array operator()(const CustomRule&) const { return {}; }
  Array operator()(const Call&) const { return {}; }

  // It has no operand, and so is on no tape.
  Array operator()(const Iota&) const { return {}; }

 private:
  Array batched(int operand) const { return with_batch(operands_[operand], size_); }

  // A batched operand that was broadcast, with its other axes in line with the result's.
  Array aligned(const Array& batch) const {
    Shape shape = batch.shape();
    while (shape.size() < shape_.size()) shape.insert_at(1, 1);
    return prim::reshape(batch, shape);
  }

  // The number of each example, along the first of `ndim` axes.
  Array examples(int ndim) const {
    Shape column = {size_};
    column.resize(ndim, 1);
    return prim::reshape(prim::iota(size_, operands_[0].array.device()), column);
  }

  bool any_batched_from(int first) const {
    return std::ranges::any_of(operands_.subspan(first), &Value::batched);
  }

  std::vector<Array> arrays_from(int first) const { return arrays_of(operands_.subspan(first)); }

  // If the indices differ between examples, the batch axis is indexed too, ahead of them.
  std::vector<Array> indices_from(int first) const {
    std::vector<Array> indices = arrays_from(first);
    if (any_batched_from(first)) indices.insert(indices.begin(), examples(batched(first).ndim()));
    return indices;
  }

  Array rebuild(const Primitive& primitive, std::span<const Array> operands) const {
    return Array(apply(primitive, prim::nodes_of(operands), dtype_, shape_));
  }

  Array rebuild(const Primitive& primitive) const {
    std::vector<Array> operands;
    for (const Value& operand : operands_) operands.push_back(with_batch(operand, size_));
    return rebuild(primitive, operands);
  }

  int64_t size_;
  DType dtype_;
  Device device_;
  Shape shape_;
  std::span<const Value> operands_;
};

std::vector<bool> which_are_batched(std::span<const Value> values) {
  std::vector<bool> batched;
  for (const Value& value : values) batched.push_back(value.batched);
  return batched;
}

// The function runs for each example in turn.
std::vector<Array> batch_host_call(const HostCall& call, std::span<const Value> operands,
                                   const Results& results, int64_t size) {
  Dims input_strides;
  for (const auto& [array, is_batched] : operands) {
    input_strides.push_back(is_batched && size > 0 ? node_of(array)->bytes() / size : 0);
  }
  Dims result_strides;
  std::vector<Shape> shapes;
  for (const NodeRef& result : results) {
    result_strides.push_back(result->bytes());
    shapes.push_back(prepended(size, result->shape()));
  }
  const auto in_turn = [=](std::span<const std::byte* const> inputs,
                           std::span<std::byte* const> outputs) {
    for (int64_t example = 0; example < size; ++example) {
      SmallVector<const std::byte*, 4> from;
      for (int i = 0; i < input_strides.size(); ++i)
        from.push_back(inputs[i] + example * input_strides[i]);
      SmallVector<std::byte*, 4> to;
      for (int i = 0; i < result_strides.size(); ++i)
        to.push_back(outputs[i] + example * result_strides[i]);
      (*call.function)(from, to);
    }
  };
  return prim::host_call(in_turn, arrays_of(operands), results.empty() ? bool_ : results[0]->dtype,
                         shapes, call.has_effect ? prim::Effect::kOrdered : prim::Effect::kNone);
}

// `is_batched` is about the rule's inputs, and then what it saved.
std::vector<Array> backward_for_each(const DerivativeRule& rule,
                                     const std::vector<bool>& is_batched,
                                     const prim::Reversal& reversal) {
  std::vector<Array> operands(reversal.inputs.begin(), reversal.inputs.end());
  operands.insert(operands.end(), reversal.saved.begin(), reversal.saved.end());
  std::vector<Array> batches(reversal.results.begin(), reversal.results.end());
  batches.insert(batches.end(), reversal.cotangents.begin(), reversal.cotangents.end());
  for (size_t i = 0; i < is_batched.size(); ++i) {
    if (is_batched[i]) batches.push_back(operands[i]);
  }
  const auto for_one = [&](std::span<const Array> example) {
    const size_t count = rule.results;
    for (size_t i = 0, next = 2 * count; i < is_batched.size(); ++i) {
      if (is_batched[i]) operands[i] = example[next++];
    }
    const std::span<const Array> all = operands;
    return rule.backward({all.first(rule.inputs), all.subspan(rule.inputs), example.first(count),
                          example.subspan(count, count)});
  };
  std::vector<Array> parts = map_over_first_axis(for_one, batches, batches[0].shape(0));
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!is_batched[i]) parts[i] = prim::reduce(Reduction::kSum, parts[i], {0});
  }
  return parts;
}

std::vector<Array> batch_custom_rule(const std::shared_ptr<const DerivativeRule>& rule,
                                     std::span<const Value> operands, int64_t size) {
  if (!rule) return {prim::stop_gradient(with_batch(operands[0], size))};
  std::vector<Array> values;
  for (const Value& value : operands.first(rule->results))
    values.push_back(with_batch(value, size));
  const std::span<const Value> others = operands.subspan(rule->results);
  const auto backward = [rule,
                         is_batched = which_are_batched(others)](const prim::Reversal& reversal) {
    return backward_for_each(*rule, is_batched, reversal);
  };
  return prim::with_derivative(values, arrays_of(others.first(rule->inputs)), backward,
                               arrays_of(others.subspan(rule->inputs)), rule->author);
}

std::vector<Array> batch(const TapeEntry& entry, std::span<const Value> operands, int64_t size) {
  const Primitive& primitive = entry.recipe->primitive();
  if (const auto* call = std::get_if<HostCall>(&primitive)) {
    return batch_host_call(*call, operands, entry.results, size);
  }
  if (const auto* custom = std::get_if<CustomRule>(&primitive)) {
    return batch_custom_rule(custom->rule, operands, size);
  }
  if (const auto* call = std::get_if<Call>(&primitive)) {
    return batch_call(*call, arrays_of(operands), which_are_batched(operands), size);
  }
  return {std::visit(Batching(size, *entry.results[0], operands), primitive)};
}

// Holds each batched value until its last use, and no longer.
class Replay {
 public:
  Replay(const Tape& tape, Operands outputs) {
    for (const Node* output : outputs) ++images_[output].uses;
    for (const TapeEntry& entry : tape) {
      for (const Node* operand : entry.recipe->operands()) ++images_[operand].uses;
    }
  }

  bool needs(const Node* node) const { return images_.contains(node); }

  void define(const Node* node, Array batch) { images_[node].batch = std::move(batch); }

  Value use(Node* node) {
    Image& image = images_[node];
    if (!image.batch) return {Array(NodeRef::share(node)), false};
    return {--image.uses == 0 ? std::move(*image.batch) : *image.batch, true};
  }

 private:
  struct Image {
    std::optional<Array> batch;
    int64_t uses = 0;
  };
  std::unordered_map<const Node*, Image> images_;
};

}  // namespace

Shape prepended(int64_t extent, Shape shape) {
  shape.insert_at(0, extent);
  return shape;
}

std::vector<Array> map_over_first_axis(const LeafFunction& function, std::span<const Array> batches,
                                       int64_t size) {
  ScopedTrace trace(Trace::Kind::kBatching);
  std::vector<Array> placeholders;
  for (const Array& batch : batches) {
    placeholders.emplace_back(make_placeholder(batch.dtype(),
                                               sub_shape(batch.shape(), 1, batch.ndim()),
                                               backend_of(batch.device()), trace.trace()));
  }
  const Array index(make_placeholder(uint64, {}, backend_of(Device::cpu()), trace.trace()));
  const std::vector<Array> results = SliceScope::run(index, size, [&] {
    trace.disown_effects();  // Of an earlier attempt.
    return function(placeholders);
  });
  const auto outputs = prim::nodes_of(results);
  const Tape tape = needed_for(trace.close(), outputs);

  Replay replay(tape, outputs);
  if (replay.needs(node_of(index))) {
    replay.define(node_of(index), prim::cast(prim::iota(size, Device::cpu()), uint64));
  }
  for (size_t i = 0; i < batches.size(); ++i) replay.define(node_of(placeholders[i]), batches[i]);
  for (const TapeEntry& entry : tape) {
    const OriginScope scope(entry.recipe->origin());
    SmallVector<Value, kMaxArity> operands;
    for (Node* operand : entry.recipe->operands()) operands.push_back(replay.use(operand));
    for (int i = 0; Array& result : batch(entry, operands, size)) {
      const Node* node = entry.results[i++].get();
      if (replay.needs(node)) replay.define(node, std::move(result));
    }
  }
  std::vector<Array> stacked;
  for (Node* output : outputs) stacked.push_back(with_batch(replay.use(output), size));
  return stacked;
}

}  // namespace weft::detail
