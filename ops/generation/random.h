#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/array.h"
#include "weft/array/state.h"
#include "weft/ops/generation/optional_shape.h"  // IWYU pragma: export

// Random numbers from Threefry, a counter-based generator. Integers and uniforms have the same bits
// on every device and thread count. The distributions are NumPy's, but the numbers are not.
namespace weft {
namespace random {

class Generator;

}  // namespace random

namespace detail {

// The generator that `random::seed` restarts.
random::Generator& global_generator();

}  // namespace detail

namespace random {

struct UniformOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike low = 0;
  ArrayLike high = 1;
  std::optional<DType> dtype = none;  // By default, the float dtype of `low` and `high`.
};

struct NormalOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike loc = 0;
  ArrayLike scale = 1;
  std::optional<DType> dtype = none;  // By default, the float dtype of `loc` and `scale`.
};

struct PermutationOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int axis = 0;
};

struct ChoiceOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool replace = true;     // Whether an item may be chosen again.
  OptionalArray p = none;  // The probability of each item. By default they are all alike.
  Int axis = 0;
};

// A stream of random numbers. Threads may draw from one generator at once, and each gets numbers of
// its own. So does each slice under `vmap`. A copy repeats the draws of the original.
class Generator {
 public:
  explicit Generator(uint64_t seed);

  // Floats in [low, high). The bounds broadcast to `shape`.
  Array uniform(const Ints& shape, const UniformOptions& options = {});

  // Floats from the normal distribution. Its mean and standard deviation broadcast to `shape`.
  Array normal(const Ints& shape, const NormalOptions& options = {});

  // Integers in [low, high), or in [0, low) without `high`. With no `size`, the result has the
  // shape of the bounds. No value is likelier than another by more than one part in 2^32.
  Array integers(const ArrayLike& low, const OptionalArray& high = none,
                 const OptionalShape& size = none, DType dtype = int64);

  // `x` shuffled along an axis. An integer n stands for 0, 1, ..., n - 1.
  Array permutation(const ArrayLike& x, const PermutationOptions& options = {});

  // Items drawn from `a` along an axis, whose place `size` takes. An integer n stands for
  // 0, 1, ..., n - 1. Drawing without replacement sorts all the items.
  template <class = void>
  Array choice(const ArrayLike& a, const OptionalShape& size = none,
               const ChoiceOptions& options = {}) {
    return sample(a, size, options);
  }
  Array choice(const ArrayLike& a, const ChoiceOptions& options) {
    return sample(a, none, options);
  }

  // All that decides the draws to come, as two uint64: the seed and a count of the draws so far.
  Array state() const;

  // Resumes from what `state` returned.
  void load_state(const Array& state);

 private:
  friend Generator& detail::global_generator();

  // 64 fresh random bits for each element. Nothing else advances the state.
  Array bits(const Shape& shape);
  Array sample(const ArrayLike& a, const OptionalShape& size, const ChoiceOptions& options);

  detail::State state_;
  uint64_t birthplace_;  // The SliceScope in which it was made, whose slices each make their own.
};

// Restarts the generator behind `rand`, `randn` and `randint`, which begins with a seed of 0.
void seed(uint64_t seed);

}  // namespace random

// Floats in [0, 1), of the default float dtype unless one is given.
Array rand(const Ints& shape, std::optional<DType> dtype = none);

// Floats from the standard normal distribution, of the default float dtype unless one is given.
Array randn(const Ints& shape, std::optional<DType> dtype = none);

// Integers in [low, high), or in [0, low) without `high`.
Array randint(const ArrayLike& low, const OptionalArray& high = none,
              const OptionalShape& size = none, DType dtype = int64);

}  // namespace weft
