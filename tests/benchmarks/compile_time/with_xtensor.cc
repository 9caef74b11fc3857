// The twin of with_weft.cc.

#include <iostream>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/io/xio.hpp>
#include <xtensor/misc/xsort.hpp>

int main() {
  const xt::xarray<double> x = xt::arange(12.0).reshape({3, 4});
  const xt::xarray<double> centred = x - xt::mean(x, {0});
  const xt::xarray<double> scaled = centred / xt::stddev(x, {0});
  const xt::xarray<double> exps = xt::exp(scaled - xt::amax(scaled, {1}, xt::keep_dims));
  const xt::xarray<double> shares = exps / xt::sum(exps, {1}, xt::keep_dims);
  const xt::xarray<double> waves = xt::sin(x) * xt::cos(x) + xt::sqrt(x);
  std::cout << shares << '\n';
  std::cout << xt::cumsum(waves, 1) << '\n';
  std::cout << xt::argmax(xt::clip(waves, 0.0, 2.0), 1) << '\n';
}
