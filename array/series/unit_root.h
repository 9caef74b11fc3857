#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace weft::detail {

struct UnitRoot {
  double re;
  double im;
};

// exp(-2 pi i k / n), for 0 <= k < n. Whole quarter turns are taken off exactly, so the error does
// not grow with the angle.
inline UnitRoot unit_root(int64_t k, int64_t n) {
  const int64_t quarters = (8 * k + n) / (2 * n);
  const double angle =
      std::numbers::pi / 2 * (static_cast<double>(4 * k - quarters * n) / static_cast<double>(n));
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const UnitRoot turned[] = {{cosine, -sine}, {-sine, -cosine}, {-cosine, sine}, {sine, cosine}};
  return turned[quarters % 4];
}

}  // namespace weft::detail
