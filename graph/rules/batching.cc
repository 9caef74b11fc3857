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
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/custom_rule.h"
#include "weft/graph/rules/loop.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/staging.h"

namespace weft::detail {
namespace {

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
  Batching(int64_t size, const Node& node, std::span<const Batch> operands)
      : size_(size),
        dtype_(node.dtype),
        device_(node.backend),
        shape_(prepended(size, node.shape())),
        operands_(operands) {}

  Array operator()(const Map& map) const {
    std::vector<Array> operands;
    for (const Batch& operand : operands_)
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
  Array operator()(const Fft& fft) const {
    return rebuild(Fft{fft.axis + 1, fft.inverse, fft.scale});
  }

  Array operator()(const Matmul&) const {
    const Array& a = operands_[0].array;
    const Array& b = operands_[1].array;
    if (a.ndim() > 2) return prim::matmul(a, b);
    // Transposed, it is one tall product, and the cotangent of `a` is not one for each example.
    return prim::swap_axes(prim::matmul(prim::swap_axes(b, 1, 2), prim::swap_axes(a, 0, 1)), 1, 2);
  }

  Array operator()(const Eliminate& eliminate) const {
    return prim::eliminate(eliminate, arrays_from(0));
  }

  Array operator()(const Gather& gather) const {
    const int axis = gather.axis;
    if (!any_batched_from(1)) return prim::gather(batched(0), indices_from(1), axis + 1);
    // A shared source is not broadcast, or its cotangent would be as large for each example.
    const Batch& source = operands_[0];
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

  // These may have other numbers of results, and have rules of their own.
  Array operator()(const HostCall&) const { return {}; }
  Array operator()(const CustomRule&) const { return {}; }
  Array operator()(const Call&) const { return {}; }
  Array operator()(const Loop&) const { return {}; }
  Array operator()(const Cond&) const { return {}; }

  // It has no operand to be batched.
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
    return std::ranges::any_of(operands_.subspan(first), &Batch::batched);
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
    for (const Batch& operand : operands_) operands.push_back(with_batch(operand, size_));
    return rebuild(primitive, operands);
  }

  int64_t size_;
  DType dtype_;
  Device device_;
  Shape shape_;
  std::span<const Batch> operands_;
};

// The function runs for each example in turn.
Batches batch(const HostCall& call, std::span<const Batch> operands, const Types& results,
              int64_t size) {
  Dims input_strides;
  for (const auto& [array, is_batched] : operands) {
    input_strides.push_back(is_batched && size > 0 ? node_of(array)->bytes() / size : 0);
  }
  Dims result_strides;
  std::vector<prim::HostResult> types;
  for (const auto& [dtype, shape, backend] : results) {
    result_strides.push_back(element_count(shape) * dtype.itemsize());
    types.push_back({dtype, prepended(size, shape)});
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
  const prim::Effect effect = call.has_effect ? prim::Effect::kOrdered : prim::Effect::kNone;
  return all_batched(prim::host_call(in_turn, arrays_of(operands), types, effect));
}

Batches batch(const TapeEntry& entry, std::span<const Batch> operands, int64_t size) {
  const Primitive& primitive = entry.recipe->primitive();
  if (!has_effect(primitive) && std::ranges::none_of(operands, &Batch::batched)) {
    const Leaves shared = apply_again(primitive, arrays_of(operands), result_types(entry));
    return as_batches(shared, std::vector<bool>(shared.size()));
  }
  if (const auto* call = std::get_if<HostCall>(&primitive))
    return batch(*call, operands, result_types(entry), size);
  if (const auto* custom = std::get_if<CustomRule>(&primitive))
    return batch(*custom, operands, size);
  if (const auto* call = std::get_if<Call>(&primitive)) return batch(*call, operands, size);
  if (const auto* loop = std::get_if<Loop>(&primitive)) return batch(*loop, operands, size);
  if (const auto* cond = std::get_if<Cond>(&primitive)) return batch(*cond, operands, size);
  return {{std::visit(Batching(size, *entry.results[0], operands), primitive), true}};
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

  void define(const Node* node, Batch batch) { images_[node].batch = std::move(batch); }

  Batch use(Node* node) {
    Image& image = images_[node];
    if (!image.batch) return {Array(NodeRef::share(node)), false};
    return --image.uses == 0 ? std::move(*image.batch) : *image.batch;
  }

 private:
  struct Image {
    std::optional<Batch> batch;
    int64_t uses = 0;
  };
  std::unordered_map<const Node*, Image> images_;
};

}  // namespace

Batches map_examples(const LeafFunction& function, std::span<const Batch> arguments, int64_t size) {
  ScopedTrace trace(Trace::Kind::kBatching);
  Leaves example;
  for (const auto& [array, is_batched] : arguments) {
    example.push_back(is_batched ? Array(make_placeholder(slice_type(array), trace.trace()))
                                 : array);
  }
  const Array index(make_placeholder({uint64, {}, &backend_of(Device::cpu())}, trace.trace()));
  const Leaves results = SliceScope::run(index, size, [&] {
    trace.disown_effects();  // Of an earlier attempt.
    return function(example);
  });
  const auto outputs = prim::nodes_of(results);
  const Tape tape = needed_for(trace.close(), outputs);

  Replay replay(tape, outputs);
  if (replay.needs(node_of(index))) {
    replay.define(node_of(index), {prim::cast(prim::iota(size, Device::cpu()), uint64), true});
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].batched) replay.define(node_of(example[i]), arguments[i]);
  }
  for (const TapeEntry& entry : tape) {
    const OriginScope scope(entry.recipe->origin());
    SmallVector<Batch, kMaxArity> operands;
    for (Node* operand : entry.recipe->operands()) operands.push_back(replay.use(operand));
    for (int i = 0; Batch& result : batch(entry, operands, size)) {
      const Node* node = entry.results[i++].get();
      if (replay.needs(node)) replay.define(node, std::move(result));
    }
  }
  Batches for_all;
  for (Node* output : outputs) for_all.push_back(replay.use(output));
  return for_all;
}

Leaves map_over_first_axis(const LeafFunction& function, LeafSpan batches, int64_t size) {
  return stacked(map_examples(function, all_batched(batches), size), size);
}

std::shared_ptr<const BatchedCallee> for_all_examples(const Callee& callee,
                                                      const std::vector<bool>& batched,
                                                      int64_t size) {
  return derived(callee, "vmap " + key_of(batched, size), [&] {
    Types types = argument_types(callee);
    for (size_t i = 0; i < types.size(); ++i) {
      if (batched[i]) types[i].shape = prepended(size, types[i].shape);
    }
    BatchedCallee for_all;
    const auto for_one = [&](LeafSpan example) { return inlined(callee, example); };
    for_all.callee = stage(types, [&](LeafSpan arguments) {
                       const Batches results =
                           map_examples(for_one, as_batches(arguments, batched), size);
                       for_all.batched_results = which_are_batched(results);
                       return arrays_of(results);
                     }).callee;
    return for_all;
  });
}

Array with_batch(const Batch& value, int64_t size) {
  return value.batched ? value.array
                       : prim::broadcast(value.array, prepended(size, value.array.shape()));
}

Leaves stacked(std::span<const Batch> values, int64_t size) {
  Leaves arrays;
  for (const Batch& value : values) arrays.push_back(with_batch(value, size));
  return arrays;
}

Batches as_batches(LeafSpan arrays, const std::vector<bool>& batched) {
  Batches values;
  for (size_t i = 0; i < arrays.size(); ++i) values.push_back({arrays[i], batched[i]});
  return values;
}

Batches all_batched(LeafSpan arrays) {
  return as_batches(arrays, std::vector<bool>(arrays.size(), true));
}

Leaves arrays_of(std::span<const Batch> values) {
  Leaves arrays;
  for (const Batch& value : values) arrays.push_back(value.array);
  return arrays;
}

std::vector<bool> which_are_batched(std::span<const Batch> values) {
  std::vector<bool> batched;
  for (const Batch& value : values) batched.push_back(value.batched);
  return batched;
}

std::string key_of(const std::vector<bool>& batched, int64_t size) {
  std::string key = std::to_string(size) + ' ';
  for (const bool is_batched : batched) key += is_batched ? '1' : '0';
  return key + ';';
}

}  // namespace weft::detail
