#pragma once

#include "weft/ops/common/norm.h"
#include "weft/ops/registry/reader.h"

namespace weft::detail::registry {

template <>
struct Reader<NormOrder> {
  static constexpr Kinds kKinds = kFloat | kString | kNone;
  static NormOrder read(const Value& value) {
    if (value.is_none()) return none;
    if (value.if_string() != nullptr) return *value.if_string();
    return Reader<double>::read(value);
  }
};

}  // namespace weft::detail::registry
