// Generators of random numbers.

#include "weft/ops/generation/random.h"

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

const Rows kRows([] {
  add_row("js.seed", [](const ArrayLike& seed) { random::seed(seed_of(seed)); }, {"seed"});
  add_row(
      "js.Generator",
      [](const ArrayLike& seed) { return hand_over_stateful(random::Generator(seed_of(seed))); },
      {"seed"});
});

}  // namespace
}  // namespace weft::detail::registry
