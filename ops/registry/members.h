#pragma once

#include <cstddef>
#include <tuple>

namespace weft::detail::registry {

// References to the members of an aggregate, which must have exactly `kCount`.
template <size_t kCount, class Aggregate>
auto members_of(Aggregate& aggregate) {
#define WEFT_TIE_IF(count, ...)      \
  if constexpr (kCount == count) {   \
    auto& [__VA_ARGS__] = aggregate; \
    return std::tie(__VA_ARGS__);    \
  }
  WEFT_TIE_IF(2, a, b)
  WEFT_TIE_IF(3, a, b, c)
  WEFT_TIE_IF(4, a, b, c, d)
  WEFT_TIE_IF(5, a, b, c, d, e)
  WEFT_TIE_IF(6, a, b, c, d, e, f)
  WEFT_TIE_IF(7, a, b, c, d, e, f, g)
  WEFT_TIE_IF(8, a, b, c, d, e, f, g, h)
#undef WEFT_TIE_IF
}

}  // namespace weft::detail::registry
