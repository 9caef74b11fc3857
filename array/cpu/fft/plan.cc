#include <bit>

#include "weft/array/base/float_mode.h"
#include "weft/array/cpu/fft/fft.h"
#include "weft/array/series/unit_root.h"

namespace weft::detail::cpu {
namespace {

std::vector<int> radices_of(int64_t length) {
  std::vector<int> radices;
  int twos = std::countr_zero(static_cast<uint64_t>(length));
  length >>= twos;
  for (int factor = 3; length > 1; factor += 2) {
    for (; length % factor == 0; length /= factor) radices.push_back(factor);
  }
  while (twos > 0) {
    const int taken = twos == 4 || twos == 2 ? 2 : twos == 1 ? 1 : 3;
    radices.push_back(1 << taken);
    twos -= taken;
  }
  return radices;
}

}  // namespace

template <class T>
FftPlan<T>::FftPlan(int64_t length) : length(length), radices(radices_of(length)) {
  const StandardFloatMode mode;
  for (int64_t k = 0; k < length; ++k) {
    const auto [re, im] = unit_root(k, length);
    roots.insert(roots.end(), {static_cast<T>(re), static_cast<T>(im)});
    // The digits of `k`, in reverse.
    int64_t place = 0;
    for (int64_t rest = k; const int radix : radices) {
      place = place * radix + rest % radix;
      rest /= radix;
    }
    places.push_back(static_cast<int32_t>(place));
  }
}

template struct FftPlan<float>;
template struct FftPlan<double>;

}  // namespace weft::detail::cpu
