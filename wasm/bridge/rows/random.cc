// Generators of random numbers.

#include "weft/ops/generation/random.h"

#include "weft/array/base/op_scope.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/handle.h"

namespace weft::detail::registry {
namespace {

using Self = Handle<random::Generator>;

uint64_t seed_of(const ArrayLike& seed) {
  const OpScope scope("seed");
  const Scalar* number = seed.if_scalar();
  if (number == nullptr || number->kind() != Scalar::Kind::kInteger || !number->fits(uint64)) {
    throw ValueError("needs an integer from 0 to 2^64 - 1");
  }
  return number->as<uint64_t>();
}

#define WEFT_METHOD_ROW(method, signature, ...)                                         \
  row<"self, " signature, Self, __VA_ARGS__>(                                           \
      "Generator." #method,                                                             \
      [](Self self, const auto&... values) -> decltype(self->value.method(values...)) { \
        return self->value.method(values...);                                           \
      })

const Rows kRows = {
    row<"seed", ArrayLike>("js.seed", [](const ArrayLike& seed) { random::seed(seed_of(seed)); }),
    row<"seed", ArrayLike>(
        "js.Generator",
        [](const ArrayLike& seed) { return hand_over_stateful(random::Generator(seed_of(seed))); }),
    WEFT_METHOD_ROW(uniform, "shape, *, low=0, high=1, dtype=None", Ints, random::UniformOptions),
    WEFT_METHOD_ROW(normal, "shape, *, loc=0, scale=1, dtype=None", Ints, random::NormalOptions),
    WEFT_METHOD_ROW(integers, "low, high=None, size=None, dtype='int64'", ArrayLike, OptionalArray,
                    OptionalShape, DType),
    WEFT_METHOD_ROW(permutation, "x, *, axis=0", ArrayLike, random::PermutationOptions),
    WEFT_METHOD_ROW(choice, "a, size=None, *, replace=True, p=None, axis=0", ArrayLike,
                    OptionalShape, random::ChoiceOptions),
    row<"self", Self>("Generator.state", [](Self self) { return self->value.state(); }),
    row<"self, state", Self, ArrayLike>(
        "Generator.load_state",
        [](Self self, const ArrayLike& state) { self->value.load_state(state.array()); }),
};

}  // namespace
}  // namespace weft::detail::registry
