#include "weft/ops/generation/random.h"

#include <array>
#include <utility>
#include <vector>

#include "weft/array/base/fork.h"
#include "weft/array/context.h"
#include "weft/array/prim.h"
#include "weft/array/slice_scope.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/noise.h"

namespace weft {

using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace random {
namespace {

// A state follows its draws, so that a step on a GPU transfers nothing, unless it could never be
// read from there.
Device home_beside(Device device) { return prim::can_wait_for(device) ? device : Device::cpu(); }

Array first_state(uint64_t seed) {
  const ScopedContext home({.device = home_beside(detail::current_device())});
  return ArrayLike(std::array{seed, uint64_t{0}}).array();
}

Array placed(const Array& state) {
  const Device device = detail::current_device();
  return state.device() == device ? state : state.to(home_beside(device));
}

Array advanced(const Array& state) {
  const Array here = placed(state);
  return here + prim::cast(prim::iota(2, here.device()), uint64);
}

// The key of the draw that `state` is at.
Array key_of(const Array& state) {
  const Array here = state.to(detail::current_device());
  return prim::threefry(here(0), here(1));
}

Array seeded_with(const Array& seed) {
  return prim::select(prim::iota(2, seed.device()) == 0, seed, 0);
}

// The key of one draw is the seed.
Array split(Array& state) { return seeded_with(key_of(std::exchange(state, advanced(state)))); }

constexpr detail::State::Stream kStream = {placed, split};

}  // namespace

Generator::Generator(uint64_t seed)
    : state_(first_state(seed), &kStream), birthplace_(detail::SliceScope::current_id()) {}

Array Generator::state() const { return state_.get(); }

void Generator::load_state(const Array& state) {
  const OpScope scope("load_state");
  if (state.dtype() != uint64) {
    throw DTypeError(message("a generator's state is uint64, got {}", state.dtype()));
  }
  if (state.shape() != Shape{2}) {
    throw ShapeError(message("a generator's state has shape (2,), got {}", state.shape()));
  }
  state_.set(state);
}

// Each draw has a key of its own, and numbers its elements from zero. So the state moves by one
// whatever the shape, and an element does not depend on who computes it. Each slice of a batch adds
// its position to the key.
Array Generator::bits(const Shape& shape) {
  const Device device = detail::current_device();
  const Array counters = prim::iota(detail::checked_size(shape, uint64.itemsize()), device);
  Array key = key_of(state_.exchange(advanced));
  if (const auto slice = detail::SliceScope::position_since(birthplace_)) key += slice->to(device);
  return prim::threefry(key, prim::reshape(counters, shape));
}

detail::Noise Generator::noise(const detail::Draw& draw) {
  return {bits(draw.shape()), draw.working()};
}

// The seeds are one draw, which is made where the states will live.
std::vector<Generator> Generator::spawn(Int n_children) {
  const OpScope scope("spawn");
  const ScopedContext home({.device = placed(state_.get()).device()});
  const Array seeds = bits({n_children});
  std::vector<Generator> children(seeds.size(), Generator(0));
  for (int64_t i = 0; Generator& child : children) child.state_.set(seeded_with(seeds(i++)));
  return children;
}

void seed(uint64_t seed) { detail::global_generator().load_state(Generator(seed).state()); }

}  // namespace random

random::Generator& detail::global_generator() {
  return lazy_global([] {
    random::Generator made(0);
    made.birthplace_ = 0;  // Wherever it is first needed.
    return made;
  });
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
  const auto scope = scope_of::randint(low, high, size, dtype);
  return detail::global_generator().integers(low, high, size, dtype);
}

}  // namespace weft
