// Generators of random numbers.

#include "weft/ops/generation/random.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "weft/array/base/op_scope.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/handle.h"

namespace weft::detail::registry {
namespace {

uint64_t seed_of(const ArrayLike& seed) {
  const OpScope scope("seed");
  const Scalar* number = seed.if_scalar();
  if (number == nullptr || number->kind() != Scalar::Kind::kInteger || !number->fits(uint64)) {
    throw ValueError("needs an integer from 0 to 2^64 - 1");
  }
  return number->as<uint64_t>();
}

OneOf<kIntegers> spawn(Handle<random::Generator> self, Int n_children) {
  std::vector<Value> handles;
  for (const random::Generator& child : self->value.spawn(n_children)) {
    handles.emplace_back(hand_over_stateful(child));
  }
  return {Value::list(std::move(handles))};
}

const Rows kRows([] {
  add_row("js.seed", [](const ArrayLike& seed) { random::seed(seed_of(seed)); }, {"seed"});
  add_row(
      "js.Generator",
      [](const ArrayLike& seed) { return hand_over_stateful(random::Generator(seed_of(seed))); },
      {"seed"});
  add_row("js.spawn", spawn, {"self", "n_children"});
});

}  // namespace
}  // namespace weft::detail::registry
