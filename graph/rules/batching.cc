#include "weft/graph/rules/batching.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "weft/array/core/apply.h"
#include "weft/array/core/trace.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/slice_scope.h"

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

// The batched form of one node, at least one of whose operands is batched.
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

  Array operator()(const HostCall& call) const {
    std::vector<Array> inputs;
    Dims strides;
    for (const auto& [array, is_batched] : operands_) {
      inputs.push_back(array);
      strides.push_back(is_batched ? example_bytes(array.shape(), array.dtype()) : 0);
    }
    const auto in_turn =
        [call, strides, size = size_, result_stride = example_bytes(shape_, dtype_)](
            std::span<const std::byte* const> given, std::span<std::byte* const> results) {
          for (int64_t example = 0; example < size; ++example) {
            SmallVector<const std::byte*, 4> one;
            for (int i = 0; i < strides.size(); ++i) one.push_back(given[i] + example * strides[i]);
            std::byte* const result[] = {results[0] + example * result_stride};
            (*call.function)(one, result);
          }
        };
    return prim::host_call(in_turn, inputs, dtype_, {&shape_, 1})[0];
  }

  Array operator()(const CustomRule& custom) const {
    if (!custom.rule) return prim::stop_gradient(batched(0));
    std::vector<Array> operands;
    std::vector<bool> is_batched;
    for (size_t i = 1; i < operands_.size(); ++i) {
      operands.push_back(operands_[i].array);
      is_batched.push_back(operands_[i].batched);
    }
    const auto backward = [rule = custom.rule, is_batched](const prim::Reversal& reversal) {
      return backward_for_each(*rule, is_batched, reversal);
    };
    const Array value = batched(0);
    const std::span<const Array> all = operands;
    return prim::with_derivative({&value, 1}, all.first(custom.rule->inputs), backward,
                                 all.subspan(custom.rule->inputs))[0];
  }

  // It has no operand, and so is on no tape.
  Array operator()(const Iota&) const { return {}; }

 private:
  static int64_t example_bytes(const Shape& batch, DType dtype) {
    return element_count(sub_shape(batch, 1, batch.size())) * dtype.itemsize();
  }

  static std::vector<Array> backward_for_each(const DerivativeRule& rule,
                                              const std::vector<bool>& is_batched,
                                              const prim::Reversal& reversal) {
    std::vector<Array> operands = {reversal.results[0]};
    operands.insert(operands.end(), reversal.inputs.begin(), reversal.inputs.end());
    operands.insert(operands.end(), reversal.saved.begin(), reversal.saved.end());
    std::vector<Array> batches = {reversal.results[0], reversal.cotangents[0]};
    for (size_t i = 0; i < is_batched.size(); ++i) {
      if (is_batched[i]) batches.push_back(operands[1 + i]);
    }
    const auto for_one = [&](std::span<const Array> example) {
      operands[0] = example[0];
      for (size_t i = 0, next = 2; i < is_batched.size(); ++i) {
        if (is_batched[i]) operands[1 + i] = example[next++];
      }
      return rule.backward(operands, example[0], example[1]);
    };
    std::vector<Array> parts = map_over_first_axis(for_one, batches);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!is_batched[i]) parts[i] = prim::reduce(Reduction::kSum, parts[i], {0});
    }
    return parts;
  }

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

  std::vector<Array> arrays_from(int first) const {
    std::vector<Array> arrays;
    for (const Value& operand : operands_.subspan(first)) arrays.push_back(operand.array);
    return arrays;
  }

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

struct ExtraResult {
  Array value;
  std::function<void(const Array&)> use;
};

// The run of a function that is being mapped.
struct Mapping {
  Mapping(int64_t size, std::vector<ExtraResult>& extras)
      : extras(extras),
        is_empty(size == 0 || is_mapping_nothing()),
        outer(std::exchange(innermost, this)) {}
  ~Mapping() { innermost = outer; }

  static constinit inline thread_local const Mapping* innermost = nullptr;

  std::vector<ExtraResult>& extras;
  const bool is_empty;
  const Mapping* const outer;
};

}  // namespace

void add_mapped_result(Array value, std::function<void(const Array&)> use) {
  if (Mapping::innermost == nullptr) return;
  Mapping::innermost->extras.push_back({std::move(value), std::move(use)});
}

bool is_mapping_nothing() { return Mapping::innermost != nullptr && Mapping::innermost->is_empty; }

Shape prepended(int64_t extent, Shape shape) {
  shape.insert_at(0, extent);
  return shape;
}

std::vector<Array> map_over_first_axis(const LeafFunction& function,
                                       std::span<const Array> batches) {
  ScopedTrace trace(Trace::Kind::kAbstract);
  std::vector<Array> placeholders;
  for (const Array& batch : batches) {
    placeholders.emplace_back(make_placeholder(batch.dtype(),
                                               sub_shape(batch.shape(), 1, batch.ndim()),
                                               backend_of(batch.device()), trace.trace()));
  }
  const int64_t size = batches[0].shape()[0];
  const Array index(make_placeholder(uint64, {}, backend_of(Device::cpu()), trace.trace()));
  std::vector<ExtraResult> extras;
  std::vector<Array> results = SliceScope::run(index, size, [&] {
    const Mapping mapping(size, extras);
    return function(placeholders);
  });
  const size_t count = results.size();
  for (const ExtraResult& extra : extras) results.push_back(extra.value);
  const auto outputs = prim::nodes_of(results);
  const Tape tape = needed_for(trace.close(), outputs);

  Replay replay(tape, outputs);
  if (replay.needs(node_of(index))) {
    replay.define(node_of(index), prim::cast(prim::iota(size, Device::cpu()), uint64));
  }
  for (size_t i = 0; i < batches.size(); ++i) replay.define(node_of(placeholders[i]), batches[i]);
  for (const auto& [node, recipe] : tape) {
    const OpScope::Suspension transform;
    const OpScope scope(recipe->function());
    SmallVector<Value, kMaxArity> operands;
    for (Node* operand : recipe->operands()) operands.push_back(replay.use(operand));
    replay.define(node.get(), std::visit(Batching(size, *node, operands), recipe->primitive()));
  }
  std::vector<Array> stacked;
  for (Node* output : outputs) stacked.push_back(with_batch(replay.use(output), size));
  for (size_t i = 0; i < extras.size(); ++i) extras[i].use(stacked[count + i]);
  stacked.resize(count);
  return stacked;
}

}  // namespace weft::detail
