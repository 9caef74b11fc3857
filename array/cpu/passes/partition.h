#pragma once

#include <cstdint>
#include <span>

namespace weft::detail::cpu {

// Gives each of the ascending `places` the value that sorting would, with none greater before it
// and none smaller after. `T` is a number of 32 or 64 bits, or Highway's `uint128_t`.
template <class T>
void partition(T* values, int64_t count, std::span<const int64_t> places);

}  // namespace weft::detail::cpu
