#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "weft/array/array.h"
#include "weft/array/slice_scope.h"
#include "weft/graph/nn/cell.h"

namespace weft {
namespace nn {

class Replicas;

}  // namespace nn

namespace detail {

// Its functions are the only users of a `Replicas`.
struct DataParallel {
  static void copy_first(const nn::Replicas& replicas, CellBase& cell);

  // Calls `body`, in which this process draws other random numbers than the rest, if there are any.
  template <class Body>
  static auto on_shard(const nn::Replicas* replicas, const Body& body) {
    if (replicas == nullptr) return body();
    const auto [rank, size] = shard_of(*replicas);
    return SliceScope::run(rank, size, body);
  }

  // Turns the loss and gradients of this process's `batch` into those of all the batches together.
  static void average(const nn::Replicas& replicas, std::span<const Array> batch, Array& loss,
                      nn::Parameters& gradients);

 private:
  static std::pair<Array, int64_t> shard_of(const nn::Replicas& replicas);
};

}  // namespace detail

namespace nn {

// The processes that train one cell together. This keeps MPI out of `nn`: `distributed::World` is
// the only kind, and there is no other use for it.
class Replicas {
 protected:
  ~Replicas() = default;

 private:
  friend struct detail::DataParallel;

  virtual std::pair<int, int> rank_and_size() const = 0;

  // Every process passes an array of one shape and dtype, and all get the same bits.
  virtual Array value_of_first(const Array& x) const = 0;
  virtual Array sum_of_all(const Array& x) const = 0;
};

}  // namespace nn
}  // namespace weft
