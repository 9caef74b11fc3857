#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/state.h"
#include "weft/ops/common/options.h"
#include "weft/ops/generation/optional_shape.h"  // IWYU pragma: export

// Random numbers from Threefry, a counter-based generator. Integers and uniforms have the same bits
// on every device and thread count. The distributions are NumPy's, but the numbers are not.
namespace weft {
namespace random {

class Generator;

}  // namespace random

namespace detail {

class Draw;
class Noise;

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

using LocScaleOptions = NormalOptions;

struct ScaleOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike scale = 1;
  std::optional<DType> dtype = none;
};

struct LognormalOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike mean = 0;   // Of the logarithm.
  ArrayLike sigma = 1;  // Its standard deviation.
  std::optional<DType> dtype = none;
};

struct TruncatedNormalOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray lower = none;
  OptionalArray upper = none;
  std::optional<DType> dtype = none;
};

struct MultivariateNormalOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray mean = none;  // Along the last axis.
  OptionalArray cov = none;   // One matrix, of which the lower triangle is read.
  std::optional<DType> dtype = none;
};

struct PowerLawOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray a = none;
  std::optional<DType> dtype = none;
};

struct TriangularOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray left = none;
  OptionalArray mode = none;
  OptionalArray right = none;
  std::optional<DType> dtype = none;
};

struct GammaOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray shape = none;
  ArrayLike scale = 1;
  std::optional<DType> dtype = none;
};

struct DegreesOfFreedomOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray df = none;
  std::optional<DType> dtype = none;
};

struct BetaOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray a = none;
  OptionalArray b = none;
  std::optional<DType> dtype = none;
};

struct DirichletOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray alpha = none;  // Along the last axis.
  std::optional<DType> dtype = none;
};

struct BernoulliOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike p = 0.5;
};

struct GeometricOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray p = none;
};

struct PoissonOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike lam = 1;
};

struct BinomialOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray n = none;
  OptionalArray p = none;
};

struct MultinomialOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray n = none;
  OptionalArray pvals = none;  // Along the last axis. The last takes what the others leave.
};

struct CategoricalOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray logits = none;  // Logarithms of the probabilities, up to a constant.
  Int axis = -1;                // That of the categories.
};

struct PermutedOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> axis = none;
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
//
// A distribution's parameters broadcast to the size, and one whose default is `none` must be given.
// Floats have the parameters' dtype unless `dtype` says otherwise, and are differentiable by the
// parameters: the mean of such a gradient is the gradient of the mean. Counts are int64.
class Generator {
 public:
  explicit Generator(uint64_t seed);

  // Floats in [low, high). The bounds broadcast to `shape`.
  Array uniform(const Ints& shape, const UniformOptions& options = {});

  // Floats from the normal distribution. Its mean and standard deviation broadcast to `shape`.
  Array normal(const Ints& shape, const NormalOptions& options = {});

  // Floats in [0, 1).
  Array random(const Ints& size, const DTypeOptions& options = {});

  // Normal floats of mean 0 and standard deviation 1.
  Array standard_normal(const Ints& size, const DTypeOptions& options = {});

  // Floats whose logarithm is normal.
  Array lognormal(const Ints& size, const LognormalOptions& options = {});

  // Standard normal floats that lie from `lower` to `upper`. Those may be infinite, or far in a
  // tail.
  Array truncated_normal(const Ints& size, const TruncatedNormalOptions& options);

  // Normal vectors, along a new last axis. A `cov` that is not positive definite is a ValueError.
  // It needs the target `//ops/generation:multivariate_normal`, which `//:weft` includes.
  Array multivariate_normal(const Ints& size, const MultivariateNormalOptions& options);

  // Exponential floats, whose mean is `scale`.
  Array exponential(const Ints& size, const ScaleOptions& options = {});

  // The lengths of normal vectors in the plane, whose coordinates have the deviation `scale`.
  Array rayleigh(const Ints& size, const ScaleOptions& options = {});

  // Exponential floats raised to `1 / a`.
  Array weibull(const Ints& size, const PowerLawOptions& options);

  // Floats from Pareto's second distribution, or Lomax's, which begins at 0.
  Array pareto(const Ints& size, const PowerLawOptions& options);

  // Floats from the double exponential distribution.
  Array laplace(const Ints& size, const LocScaleOptions& options = {});

  // Floats from the logistic distribution.
  Array logistic(const Ints& size, const LocScaleOptions& options = {});

  // Floats from Gumbel's distribution of maxima.
  Array gumbel(const Ints& size, const LocScaleOptions& options = {});

  // Floats from Cauchy's distribution, whose quartiles are -1 and 1.
  Array standard_cauchy(const Ints& size, const DTypeOptions& options = {});

  // Floats whose density rises in a line from `left` to `mode`, and falls to `right`.
  Array triangular(const Ints& size, const TriangularOptions& options);

  // Floats from the gamma distribution, whose mean is `shape * scale`.
  Array gamma(const Ints& size, const GammaOptions& options);

  // Floats from the chi-squared distribution with `df` degrees of freedom.
  Array chisquare(const Ints& size, const DegreesOfFreedomOptions& options);

  // Floats from Student's t distribution with `df` degrees of freedom.
  Array standard_t(const Ints& size, const DegreesOfFreedomOptions& options);

  // Floats in [0, 1] from the beta distribution, whose mean is `a / (a + b)`.
  Array beta(const Ints& size, const BetaOptions& options);

  // Vectors that add up to 1, along a new last axis. Their mean is in proportion to `alpha`.
  Array dirichlet(const Ints& size, const DirichletOptions& options);

  // Bools that are true with probability `p`.
  Array bernoulli(const Ints& size, const BernoulliOptions& options = {});

  // The numbers of trials up to and with the first success, which has probability `p`.
  Array geometric(const Ints& size, const GeometricOptions& options);

  // Counts from Poisson's distribution, whose mean is `lam`.
  Array poisson(const Ints& size, const PoissonOptions& options = {});

  // The numbers of successes in `n` trials, each of which has probability `p`.
  Array binomial(const Ints& size, const BinomialOptions& options);

  // How often each outcome came up in `n` trials, along a new last axis.
  Array multinomial(const Ints& size, const MultinomialOptions& options);

  // Positions along an axis of `logits`, with the probabilities of its softmax. The other axes
  // broadcast to `size`. For many draws from one long vector, `choice` is faster.
  Array categorical(const Ints& size, const CategoricalOptions& options);

  // Integers in [low, high), or in [0, low) without `high`. With no `size`, the result has the
  // shape of the bounds. No value is likelier than another by more than one part in 2^32.
  Array integers(const ArrayLike& low, const OptionalArray& high = none,
                 const OptionalShape& size = none, DType dtype = int64);

  // `x` shuffled along an axis. An integer n stands for 0, 1, ..., n - 1.
  Array permutation(const ArrayLike& x, const PermutationOptions& options = {});

  // `x` with each of its lines along an axis shuffled by itself. With no axis, all its elements
  // are.
  Array permuted(const ArrayLike& x, const PermutedOptions& options = {});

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

  // New generators, which are independent of this one and of each other. Making them counts as a
  // draw, so each call gives other ones.
  std::vector<Generator> spawn(Int n_children);

  // All that decides the draws to come, as two uint64: the seed and a count of the draws so far.
  Array state() const;

  // Resumes from what `state` returned.
  void load_state(const Array& state);

 private:
  friend Generator& detail::global_generator();

  // 64 fresh random bits for each element. Nothing else advances the state.
  Array bits(const Shape& shape);
  detail::Noise noise(const detail::Draw& draw);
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
