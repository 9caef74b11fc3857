// Derivatives in the tails and at the poles, where the walk's finite differences cannot go.

#include <cmath>
#include <tuple>

#include "gtest/gtest.h"
#include "weft/graph/autodiff.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/bessel.h"
#include "weft/ops/special/special.h"

namespace weft {
namespace {

Array beta_with_half(const ArrayLike& a) { return special::betaln(a, 0.5); }

struct Point {
  Array (*function)(const ArrayLike&);
  double x;
  double first;
  double second;
};

// From mpmath, at 120 digits.
constexpr Point kPoints[] = {
    {special::gamma, -7.25, 0.0027527520108327234, 0.02468800728304052},
    {special::gamma, 0x1p-10, -1048575.0127136196, 2147483646.190783},
    {special::gamma, 20.5, 1.6196219485112225e+18, 4.879147967343661e+18},
    {special::gammaln, -2.25, 4.158583564657972, 19.37941051186914},
    {special::gammaln, 0x1p-20, -1048576.5772140962, 1099511627777.645},
    {special::gammaln, 1.0, -0.5772156649015329, 1.6449340668482264},
    {special::gammaln, 0x1.e8480p+19, 13.815510057964191, 1.0000005000001667e-06},
    {special::digamma, -40.25, 19.71467015612291, 124.0245046062524},
    {special::digamma, -0.5, 8.934802200544679, -0.82879664423432},
    {special::digamma, 0x1p-20, 1099511627777.645, -2.305843009213694e+18},
    {special::digamma, 3.0, 0.39493406684822646, -0.15411380631918858},
    {special::digamma, 0x1.e8480p+19, 1.0000005000001667e-06, -1.0000010000005e-12},
    {special::erfc, -3.0, -0.00013925305194674786, -0.0008355183116804871},
    {special::erfc, 0.0, -1.1283791670955126, 0},
    {special::erfc, 8.0, -1.8097067968559843e-28, 2.895530874969575e-27},
    {special::erfinv, 0.0, 0.886226925452758, 0},
    {special::erfinv, 0x1.ffffep-1, 145647.2448881287, 147028347554.35382},
    {special::ndtr, -12.0, 2.1463837356630605e-32, 2.5756604827956722e-31},
    {special::ndtr, 0.0, 0.3989422804014327, 0},
    {special::ndtr, 6.0, 6.075882849823285e-09, -3.645529709893971e-08},
    {special::ndtri, 0x1p-60, 1.2976748936388018e+17, -1.4773923052646765e+35},
    {special::ndtri, 0.5, 2.5066282746310007, 0},
    {special::log_ndtr, -10000.0, 10000.000099999997, -0.9999999900000006},
    {special::log_ndtr, -30.0, 30.033259667433676, -0.9988962284881099},
    {special::log_ndtr, 0.0, 0.7978845608028654, -0.6366197723675814},
    {special::log_ndtr, 9.0, 1.0279773571668915e-18, -9.251796214502023e-18},
    {special::ndtri_exp, -10000.0, 0.007072790427792576, 3.5379415026327945e-07},
    {special::ndtri_exp, -0.5, 1.5769085875885065, 2.2490177789528527},
    {special::expit, -60.0, 8.75651076269652e-27, 8.75651076269652e-27},
    {special::expit, 0.0, 0.25, 0},
    {special::expit, 60.0, 8.75651076269652e-27, -8.75651076269652e-27},
    {special::logit, 0x1p-40, 1099511627777.0, -1.2089258196146292e+24},
    {special::logit, 0.5, 4.0, 0},
    {special::i0e, 0x1p-20, -0.9999985694896623, 1.4999976158161985},
    {special::i0e, 9.875, -0.006699613622082531, 0.0010485364319964233},
    {special::i0e, 10.0, -0.006570655778973088, 0.0010150434195006254},
    {special::i0e, -0x1.86a00p+16, 6.307854959639557e-09, 9.461806094270259e-14},
    {special::i1e, -0x1p-20, 0.49999904632653625, 0.9999982118622484},
    {special::i1e, 9.875, -0.0056510771900861075, 0.0007744274163331713},
    {special::i1e, 10.0, -0.005555612359472464, 0.0007531446302911762},
    {special::i1e, 100000.0, -6.307760341578615e-09, 9.461569548526527e-14},
    {i0, 0x1p-20, 4.768371582031792e-07, 0.5000000000001705},
    {i0, 9.875, 2370.7532947729965, 2260.9060297528117},
    {i0, 10.0, 2670.9883037012546, 2548.617798096129},
    {i0, -80.0, -2.459659579567541e+33, 2.4444326595895763e+33},
    {sinc, 0x1p-12, -0.0008031904150786087, -3.289867553093046},
    {sinc, 0.4375, -1.1851318078371704, -1.625061065118751},
    {sinc, 0.5, -1.2732395447351628, -1.1902271282389358},
    {sinc, 100.0, 0.01, -0.0002},
    {beta_with_half, 0.25, -3.141592653589793, 14.655449506835504},
    {beta_with_half, 3.0, -0.18037230554677605, 0.06457631074799157},
    {beta_with_half, 0x1.e8480p+19, -5.00000125e-07, 5.0000025e-13},
};

TEST(SpecialDerivativeTest, BothModesAndOrdersAreAccurateInTheTails) {
  for (const DType dtype : {float32, float64}) {
    const double error = dtype == float32 ? 2e-5 : 1e-12;
    for (const Point& point : kPoints) {
      SCOPED_TRACE(::testing::Message() << "row " << &point - kPoints << " in " << dtype.name());
      const auto f = [&](const Array& x) { return point.function(x); };
      const Array x = array(point.x, dtype);
      const Array tangent = jvp(f, std::tuple(x), std::tuple(array(1, dtype))).second;
      EXPECT_NEAR(grad(f)(x).item<double>(), point.first, error * std::abs(point.first));
      EXPECT_NEAR(tangent.item<double>(), point.first, error * std::abs(point.first));
      if (dtype == float32) continue;
      const double scale = point.second == 0 ? 1 : std::abs(point.second);
      EXPECT_NEAR(grad(grad(f))(x).item<double>(), point.second, 1e-9 * scale);
    }
  }
}

TEST(SpecialDerivativeTest, APoleThatIsNotChosenAddsNothing) {
  const auto f = [](const Array& x) { return where(x > 0, special::gammaln(x), 3 * x); };
  for (const double x : {0.0, -2.0, -inf}) EXPECT_EQ(grad(f)(array(x)).item<double>(), 3);
}

TEST(SpecialDerivativeTest, AnyOtherZeroDoesNotHideAPole) {
  const auto f = [](const Array& x) { return 1 / special::gamma(x); };
  EXPECT_TRUE(std::isnan(grad(f)(array(0.0)).item<double>()));
}

TEST(SpecialDerivativeTest, XlogyHasTheSlopesOfAProductAtZero) {
  const auto by_x = grad([](const Array& x) { return special::xlogy(x, e); });
  const auto by_y = grad([](const Array& y) { return special::xlogy(0, y); });
  EXPECT_FLOAT_EQ(by_x(array(0.0)).item<float>(), 1);
  EXPECT_EQ(by_y(array(0.0)).item<double>(), 0);
}

}  // namespace
}  // namespace weft
