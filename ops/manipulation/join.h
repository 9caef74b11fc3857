#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// One array from several. They are promoted, or cast to a `dtype` of the same or a higher kind.
namespace weft {

// Joins arrays along an axis that they have. With `none` for the axis, they are flattened first.
template <class = void>
Array concatenate(const Arrays& arrays, std::optional<Int> axis = 0,
                  const DTypeOptions& options = {});

// Another name for `concatenate`.
template <class = void>
Array concat(const Arrays& arrays, std::optional<Int> axis = 0, const DTypeOptions& options = {});

// Joins arrays of one shape along a new axis.
Array stack(const Arrays& arrays, Int axis = 0, const DTypeOptions& options = {});

// Joins arrays side by side: along their second axis, or end to end if they are vectors.
Array hstack(const Arrays& tup, const DTypeOptions& options = {});

// Joins arrays along their first axis. A vector is one row.
Array vstack(const Arrays& tup, const DTypeOptions& options = {});

// Joins arrays along their third axis, after `atleast_3d`.
Array dstack(const Arrays& tup);

// Joins arrays along their second axis. A vector is one column.
Array column_stack(const Arrays& tup);

// `arr` followed by `values` along `axis`. With no axis, both are flattened first.
Array append(const ArrayLike& arr, const ArrayLike& values, std::optional<Int> axis = none);

// Joins nested lists of blocks: the innermost along the last axis, the next along the one before,
// and so on. So `block({{a, b}, {c, d}})` is a matrix of four matrices.
Array block(const Arrays& arrays);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/manipulation/generated/join.inc"  // IWYU pragma: export
