#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/generation/optional_shape.h"  // IWYU pragma: export

// Arrays of one value. Those that are made like another array are on its device.
namespace weft {

struct LikeOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalShape shape = none;  // In place of the array's own.
};

// An array whose values are unspecified, of the default float dtype unless one is given. It takes
// memory only once it is written.
Array empty(const Ints& shape, std::optional<DType> dtype = none);

// Unspecified values with the shape of `prototype`, and its dtype unless one is given.
Array empty_like(const ArrayLike& prototype, std::optional<DType> dtype = none,
                 const LikeOptions& options = {});

// Zeros with the shape of `a`, and its dtype unless one is given.
Array zeros_like(const ArrayLike& a, std::optional<DType> dtype = none,
                 const LikeOptions& options = {});

// Ones with the shape of `a`, and its dtype unless one is given.
Array ones_like(const ArrayLike& a, std::optional<DType> dtype = none,
                const LikeOptions& options = {});

// `fill_value` broadcast to the shape of `a`, in the dtype of `a` unless one is given.
Array full_like(const ArrayLike& a, const ArrayLike& fill_value, std::optional<DType> dtype = none,
                const LikeOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/fill.inc"  // IWYU pragma: export
