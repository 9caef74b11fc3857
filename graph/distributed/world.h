#pragma once

#include <memory>
#include <utility>

#include "weft/array/array.h"
#include "weft/graph/nn/replicas.h"

// Several processes that `mpirun` has started, on one machine or many.
namespace weft {
namespace detail {

class Communicator;

}  // namespace detail

namespace distributed {

enum class Op { sum, prod, min, max };

// All the processes of the job, which is one if `mpirun` did not start it.
//
// Every rank must make the same calls in the same order, with arrays of one shape and dtype. If
// they differ, or one has destroyed its World, the others get a ValueError. A result is on its
// operand's device. The calls that take arrays also work under `jit`, but have no derivative.
class World final : public nn::Replicas {
 public:
  // Make one in `main`, not as a global. It starts MPI unless the program has, and then also ends
  // it, after which no other can be made. If an exception destroys it, it leaves MPI unfinished, so
  // that the job fails when this process exits, and the others do not wait for ever.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // From 0 to `size() - 1`.
  int rank() const;
  int size() const;

  // Combines the ranks' arrays element by element, in their dtype. The order is fixed, so every
  // rank, and every run with as many ranks, gets the same bits.
  Array all_reduce(const ArrayLike& x, Op op = Op::sum) const;

  // The array of rank `root`. The others' give only the shape and dtype.
  Array broadcast(const ArrayLike& x, int root = 0) const;

  // The ranks' arrays, stacked along a new first axis.
  Array all_gather(const ArrayLike& x) const;

  // Returns when every rank has called it.
  void barrier() const;

 private:
  std::pair<int, int> rank_and_size() const override { return {rank(), size()}; }
  Array value_of_first(const Array& x) const override { return broadcast(x); }
  Array sum_of_all(const Array& x) const override { return all_reduce(x); }

  std::shared_ptr<detail::Communicator> communicator_;  // Plans hold it too.
  int exceptions_at_start_;
};

}  // namespace distributed
}  // namespace weft
