#pragma once

#include "weft/ops/common/histogram.h"
#include "weft/ops/registry/reader.h"

namespace weft::detail::registry {

template <>
struct Reader<Bins> {
  static constexpr Kinds kKinds = kInteger | kString | kArray;
  static Bins read(const Value& value) {
    if (value.if_string() != nullptr) return *value.if_string();
    return Reader<ArrayLike>::read(value);
  }
};

template <>
struct Reader<BinRange> {
  static constexpr Kinds kKinds = kList | kNone;
  static BinRange read(const Value& value) {
    if (value.is_none()) return none;
    const auto [low, high] = Reader<std::pair<double, double>>::read(value);
    return {low, high};
  }
};

}  // namespace weft::detail::registry
