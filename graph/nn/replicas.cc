#include "weft/graph/nn/replicas.h"

#include <algorithm>
#include <vector>

#include "weft/array/prim.h"

namespace weft::detail {

void DataParallel::copy_first(const nn::Replicas& replicas, CellBase& cell) {
  const OpScope scope("TrainStep");
  nn::Parameters state = cell.state();
  for (auto& [name, value] : state) value = replicas.value_of_first(value);
  cell.load_state(state);
}

std::pair<Array, int64_t> DataParallel::shard_of(const nn::Replicas& replicas) {
  const auto [rank, size] = replicas.rank_and_size();
  return {prim::constant(rank, uint64, Device::cpu()), size};
}

// All the values travel as one vector, which ends with the number of examples.
void DataParallel::average(const nn::Replicas& replicas, std::span<const Array> batch, Array& loss,
                           nn::Parameters& gradients) {
  const OpScope scope("TrainStep");
  const auto examples = std::ranges::find_if(batch, [](const Array& x) { return x.ndim() > 0; });
  if (examples == batch.end()) {
    throw ValueError("data_parallel needs an argument whose first axis counts the examples");
  }
  std::vector<Array*> values = {&loss};
  for (auto& [name, gradient] : gradients) values.push_back(&gradient);
  DType dtype = float32;
  for (const Array* value : values) dtype = promote(dtype, value->dtype());

  const Array weight = prim::constant(examples->shape(0), dtype, loss.device());
  std::vector<Array> parts;
  parts.reserve(values.size() + 1);
  // The mean of an empty shard is NaN, and must count for nothing.
  for (const Array* value : values) {
    parts.push_back(prim::ravel(prim::map(ScalarOp::kMulZero, prim::cast(*value, dtype), weight)));
  }
  parts.push_back(prim::ravel(weight));
  const Array sums = replicas.sum_of_all(prim::concatenate(parts, 0));

  const Array count = prim::slice_axis(sums, 0, sums.size() - 1, sums.size());
  // As in one process, no examples give a loss of NaN, but gradients of zero.
  const Array divisor = prim::map(ScalarOp::kMaximum, count, 1);
  for (int64_t start = 0; Array* value : values) {
    const Array mean = prim::slice_axis(sums, 0, start, start + value->size()) /
                       (value == &loss ? count : divisor);
    start += value->size();
    *value = prim::cast(prim::reshape(mean, value->shape()), value->dtype());
  }
}

}  // namespace weft::detail
