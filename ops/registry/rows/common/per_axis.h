#pragma once

#include "weft/ops/math/per_axis.h"
#include "weft/ops/registry/reader.h"

namespace weft::detail::registry {

template <>
struct Reader<PerAxis> {
  static constexpr Kinds kKinds = kArray | kArrays;
  static PerAxis read(const Value& value) { return Reader<ArrayLike>::read(value); }
};

}  // namespace weft::detail::registry
