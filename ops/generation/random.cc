#include "weft/ops/generation/random.h"

#include <array>
#include <mutex>
#include <utility>

#include "weft/array/core/process_mutex.h"
#include "weft/array/prim.h"

namespace weft {

using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace random {
namespace {

// Guards the state of every generator, for just as long as it takes to copy or swap a handle.
std::mutex& state_mutex() { return detail::process_mutex<Generator>(); }

}  // namespace

Generator::Generator(uint64_t seed) : state_(ArrayLike(std::array{seed, uint64_t{0}}).array()) {}

Array Generator::state() const {
  const std::lock_guard lock(state_mutex());
  return state_;
}

void Generator::load_state(const Array& state) {
  const OpScope scope("load_state");
  if (state.dtype() != uint64) {
    throw DTypeError(message("a generator's state is uint64, got {}", state.dtype()));
  }
  if (state.shape() != Shape{2}) {
    throw ShapeError(message("a generator's state has shape (2,), got {}", state.shape()));
  }
  Array replaced = state;
  const std::lock_guard lock(state_mutex());
  std::swap(state_, replaced);
}

// Each draw has a key of its own, and numbers its elements from zero. So the state moves by one
// whatever the shape, and an element does not depend on who computes it.
Array Generator::bits(const Shape& shape) {
  const Device device = detail::current_device();
  const Array counters = prim::iota(detail::checked_size(shape, uint64.itemsize()), device);
  const Array step = prim::cast(prim::iota(2, device), uint64);
  // Arithmetic takes locks of its own, so it runs outside ours, and again if another thread won.
  while (true) {
    const Array seen = state();
    const Array current = seen.to(device);
    const Array key = prim::threefry(current(0), current(1));
    Array next = current + step;
    std::unique_lock lock(state_mutex());
    if (detail::node_of(state_) != detail::node_of(seen)) continue;
    std::swap(state_, next);
    lock.unlock();
    return prim::threefry(key, prim::reshape(counters, shape));
  }
}

void seed(uint64_t seed) { detail::global_generator().load_state(Generator(seed).state()); }

}  // namespace random

random::Generator& detail::global_generator() {
  static auto* const generator = new random::Generator(0);  // Outlives every static destructor.
  return *generator;
}

Array rand(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("rand");
  return detail::global_generator().uniform(shape, {.dtype = dtype});
}

Array randn(const Ints& shape, std::optional<DType> dtype) {
  const OpScope scope("randn");
  return detail::global_generator().normal(shape, {.dtype = dtype});
}

Array randint(const ArrayLike& low, const OptionalArray& high, const OptionalShape& size,
              DType dtype) {
  const OpScope scope("randint");
  return detail::global_generator().integers(low, high, size, dtype);
}

}  // namespace weft
