// These need no rules for their derivatives. Those of the polynomials are more accurate than
// identities such as i0e' = i1e - i0e, whose terms cancel.

#include "weft/ops/common/bessel.h"

#include <array>

#include "weft/array/prim.h"
#include "weft/ops/common/series.h"

namespace weft::detail {
namespace {

using enum ScalarOp;
using prim::map;

constexpr double kFar = 10;

// I0(x) as a function of x^2, for |x| <= kFar.
constexpr ByWidth kI0Near(std::array{1.0f, 0.24999999f, 0.015625006f, 0.00043402668f,
                                     6.7818087e-06f, 6.780846e-08f, 4.71312e-10f, 2.3923918e-12f,
                                     9.590195e-15f, 2.6242105e-17f, 9.666464e-20f, 1.4399372e-23f,
                                     6.688317e-25f},
                          std::array{
                              1.0, 0.2500000000000001, 0.015624999999999865, 0.0004340277777778355,
                              6.7816840277648246e-06, 6.78168402795455e-08, 4.709502795471869e-10,
                              2.4028075595854757e-12, 9.385966531421947e-15, 2.896904942770718e-17,
                              7.242219093584028e-20, 1.4964101153739836e-22, 2.596701390342704e-25,
                              3.8549227105347625e-28, 4.805121651188743e-31, 5.997053045363047e-34,
                              3.230999258354071e-37, 9.156775835198238e-40});

// I1(x) / x, likewise.
constexpr ByWidth kI1Near(std::array{0.5f, 0.06250001f, 0.0026041628f, 5.425417e-05f,
                                     6.7810157e-07f, 5.65516e-09f, 3.350586e-11f, 1.5328057e-13f,
                                     4.736203e-16f, 1.9283232e-18f, 3.2110627e-22f, 1.6071506e-23f},
                          std::array{0.5, 0.0625, 0.002604166666666663, 5.4253472222223696e-05,
                                     6.781684027774472e-07, 5.651403356526599e-09,
                                     3.363930568926791e-11, 1.5017547210215734e-13,
                                     5.214425988543629e-16, 1.4484520921576406e-18,
                                     3.291925608393424e-21, 6.2349202138859986e-24,
                                     9.988732198975246e-27, 1.3755416887376022e-29,
                                     1.6091559256451906e-32, 1.8432568342665333e-35,
                                     1.0274957211106524e-38, 2.455169653406195e-41});

// I0(x) e^-x sqrt(x) as a function of 2 kFar / x - 1, for x >= kFar.
constexpr ByWidth kI0Far(std::array{0.40150976f, 0.0026458865f, 8.310426e-05f, 5.1480242e-06f,
                                    5.272297e-07f, 7.838602e-08f},
                         std::array{
                             0.4015097608312065, 0.0026458859671864053, 8.311327263907932e-05,
                             5.1520339392119475e-06, 5.041256845280643e-07, 7.078421493806999e-08,
                             1.3636073590057126e-08, 3.557775234102023e-09, 1.2744082613096962e-09,
                             6.409207287424622e-10, 3.933574672376228e-10, 1.3286464742345283e-10,
                             -1.5322367107874446e-10, -2.137108049976441e-10,
                             -3.682560647719601e-11, 7.551377022649485e-11, 3.2207846948214554e-11,
                             -1.1079206954912574e-11, -6.47038909595339e-12});

// The same for I1.
constexpr ByWidth kI1Far(std::array{0.39133972f, -0.007730906f, -0.00013479123f, -7.00792e-06f,
                                    -6.55718e-07f, -9.2323354e-08f},
                         std::array{
                             0.39133972251206706, -0.007730905126756135, -0.00013480146633982313,
                             -7.012361301691341e-06, -6.294295684820004e-07, -8.389663615843327e-08,
                             -1.559911963861666e-08, -3.963367763054538e-09,
                             -1.3896232258654052e-09, -6.866160363958639e-10,
                             -4.1850166841328457e-10, -1.4663696293794668e-10,
                             1.540210546923113e-10, 2.2437338993863638e-10, 4.274984462992724e-11,
                             -7.80079398040642e-11, -3.476276748971717e-11, 1.1322811934702735e-11,
                             6.883851824645091e-12});

Array scaled_far(const auto& series, const Array& size) {
  return polynomial(series, 2 * kFar / size - 1) / map(kSqrt, size);
}

}  // namespace

Array bessel_i0(const Array& x) {
  const Array size = map(kAbsolute, x);
  const Array root = map(kExp, size * 0.5);  // Its square overflows before the result does.
  return prim::select(size < kFar, polynomial(kI0Near, x * x),
                      root * scaled_far(kI0Far, size) * root);
}

Array scaled_bessel_i0(const Array& x) {
  const Array size = map(kAbsolute, x);
  return prim::select(size < kFar, polynomial(kI0Near, x * x) * map(kExp, -size),
                      scaled_far(kI0Far, size));
}

Array scaled_bessel_i1(const Array& x) {
  const Array size = map(kAbsolute, x);
  return prim::select(size < kFar, (x + 0) * polynomial(kI1Near, x * x) * map(kExp, -size),
                      map(kCopysign, scaled_far(kI1Far, size), x));
}

}  // namespace weft::detail
