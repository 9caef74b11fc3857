#pragma once

#include <optional>

#include "weft/array/array.h"

// Evenly spaced samples. They are computed in float64 and rounded once. If the bounds are arrays,
// they broadcast together, and the samples run along a new axis.
namespace weft {

struct SpacingOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool endpoint = true;  // Whether the last sample is at `stop`, rather than one step short.
  Int axis = 0;          // The place of the new axis.
};

struct LogspaceOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool endpoint = true;
  ArrayLike base = 10.0;
  Int axis = 0;
};

struct SamplesAndStep {
  Array samples;
  Array step;  // NaN if there are too few samples to have one.
};

// `num` samples from `start` to `stop` with a constant difference. An integer dtype rounds down.
template <class = void>
Array linspace(const ArrayLike& start, const ArrayLike& stop, Int num = 50,
               std::optional<DType> dtype = none, const SpacingOptions& options = {});

// The samples of `linspace`, and the difference between them.
template <class = void>
SamplesAndStep linspace_with_step(const ArrayLike& start, const ArrayLike& stop, Int num = 50,
                                  std::optional<DType> dtype = none,
                                  const SpacingOptions& options = {});

// `base` to the power of each sample of `linspace`.
template <class = void>
Array logspace(const ArrayLike& start, const ArrayLike& stop, Int num = 50,
               std::optional<DType> dtype = none, const LogspaceOptions& options = {});

// `num` samples from `start` to `stop` with a constant ratio. Neither bound may be zero.
template <class = void>
Array geomspace(const ArrayLike& start, const ArrayLike& stop, Int num = 50,
                std::optional<DType> dtype = none, const SpacingOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/spacing.inc"  // IWYU pragma: export
