#include "weft/graph/distributed/world.h"

#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "weft/array/prim.h"
#include "weft/graph/distributed/communicator.h"

namespace weft::distributed {
namespace {

using namespace detail;

// Moves the bytes of an operand to those of a result.
using Move = std::function<void(Communicator&, const std::byte* from, std::byte* to)>;

// An array of `shape` that `move` fills from `x`, once the ranks agree that this is their `call`.
// As an effect, it happens even on a rank whose own array is a constant or empty, or which has no
// use for the result.
Array communicate(const std::shared_ptr<Communicator>& ranks, const std::string& call,
                  const Array& x, const Shape& shape, const Move& move) {
  const auto function = [ranks, call, move](std::span<const std::byte* const> from,
                                            std::span<std::byte* const> to) {
    const std::lock_guard turn(*ranks);
    ranks->agree_on(call);
    move(*ranks, from[0], to[0]);
  };
  return prim::host_call(function, {&x, 1}, x.dtype(), {&shape, 1}, prim::Effect::kOrdered)[0];
}

std::string describe(const std::string& function, const Array& x) {
  if (is_opaque(x.dtype())) throw DTypeError(message("cannot send {}", x.dtype().name()));
  return message("{} of {} {}", function, x.dtype().name(), x.shape());
}

std::pair<Reduction, const char*> reduction_for(Op op) {
  switch (op) {
    case Op::sum:
      return {Reduction::kSum, "sum"};
    case Op::prod:
      return {Reduction::kProd, "prod"};
    case Op::min:
      return {Reduction::kMin, "min"};
    case Op::max:
      return {Reduction::kMax, "max"};
  }
  throw ValueError(message("{} is no Op", static_cast<int>(op)));
}

Array gather(const std::shared_ptr<Communicator>& communicator, const std::string& call,
             const Array& x) {
  Shape stacked = x.shape();
  stacked.insert_at(0, communicator->size());
  const int64_t bytes = x.size() * x.dtype().itemsize();
  return communicate(communicator, call, x, stacked,
                     [=](Communicator& ranks, const std::byte* from, std::byte* to) {
                       ranks.gather(from, to, bytes);
                     });
}

}  // namespace

World::World() : exceptions_at_start_(std::uncaught_exceptions()) {
  const OpScope scope("World");
  communicator_ = std::make_shared<Communicator>();
}

World::~World() {
  communicator_->close(/*cleanly=*/std::uncaught_exceptions() == exceptions_at_start_);
}

int World::rank() const { return communicator_->rank(); }
int World::size() const { return communicator_->size(); }

// MPI's own reduction may add in any order. Here each rank folds one part of all the arrays, and
// sends it back, which moves no more bytes than MPI would.
Array World::all_reduce(const ArrayLike& x, Op op) const {
  const CallScope scope("all_reduce", x);
  const Array values = x.array();
  const auto [reduction, name] = reduction_for(op);
  const std::string call = describe(message("all_reduce ({})", name), values);
  const int64_t part = ceil_divide(values.size(), size());
  const int64_t itemsize = values.dtype().itemsize();
  const int64_t bytes = values.size() * itemsize;
  const Array parts =
      communicate(communicator_, call, values, {size(), part},
                  [=](Communicator& ranks, const std::byte* from, std::byte* to) {
                    ranks.deal({from, static_cast<size_t>(bytes)}, to, part * itemsize);
                  });
  const Array folded =
      gather(communicator_, "the end of " + call, prim::reduce(reduction, parts, {0}));
  return prim::reshape(prim::slice_axis(prim::ravel(folded), 0, 0, values.size()), values.shape());
}

Array World::broadcast(const ArrayLike& x, int root) const {
  const CallScope scope("broadcast", x);
  if (root < 0 || root >= size()) {
    throw ValueError(message("there is no rank {} in a world of {}", root, size()));
  }
  const Array values = x.array();
  const int64_t bytes = values.size() * values.dtype().itemsize();
  return communicate(communicator_, describe(message("broadcast from rank {}", root), values),
                     values, values.shape(),
                     [=](Communicator& ranks, const std::byte* from, std::byte* to) {
                       ranks.broadcast(from, to, bytes, root);
                     });
}

Array World::all_gather(const ArrayLike& x) const {
  const CallScope scope("all_gather", x);
  const Array values = x.array();
  return gather(communicator_, describe("all_gather", values), values);
}

void World::barrier() const {
  const OpScope scope("barrier");
  if (prim::is_inside_transform()) throw TraceError("a barrier cannot be part of a transform");
  const std::lock_guard turn(*communicator_);
  communicator_->agree_on("barrier");
}

}  // namespace weft::distributed
