// Stencils, by slices, `roll` and `pad`.

#include "weft/ops/generation/pad.h"
#include "weft/ops/manipulation/rearrange.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

const Slice kAll = slice();
const Slice kBefore = slice(-2);
const Slice kInner = slice(1, -1);
const Slice kAfter = slice(2, none);

Inputs one_field(Generator& rng, int64_t height, int64_t width) {
  return {rng.uniform({height, width})};
}

// The boundary keeps its temperature.
Results heat(Array u, int steps) {
  for (int step = 0; step < steps; ++step) {
    u.at(kInner, kInner) += 0.2 * (u(kBefore, kInner) + u(kAfter, kInner) + u(kInner, kBefore) +
                                   u(kInner, kAfter) - 4 * u(kInner, kInner));
  }
  return {u};
}

Inputs two_fields(Generator& rng, int64_t height, int64_t width) {
  return {rng.normal({height, width}), rng.normal({height, width})};
}

Array laplacian(const Array& u) {
  return np::roll(u, 1, 0) + np::roll(u, -1, 0) + np::roll(u, 1, 1) + np::roll(u, -1, 1) - 4 * u;
}

Results wave(Array u, Array v, int steps) {
  constexpr double kDt = 0.1;
  for (int step = 0; step < steps; ++step) {
    v += kDt * laplacian(u);
    u += kDt * v;
  }
  return {u, v};
}

Inputs rough_sea(Generator& rng, int64_t height, int64_t width) {
  const Shape shape = {height, width};
  return {rng.normal(shape, {.loc = 1, .scale = 0.05}), rng.normal(shape, {.scale = 0.1}),
          rng.normal(shape, {.scale = 0.1})};
}

Array slope(const Array& field, int axis) {
  return 0.5 * (np::roll(field, -1, axis) - np::roll(field, 1, axis));
}

// The depth and the two velocities, on a periodic grid.
Results shallow_water(Array h, Array u, Array v, int steps) {
  constexpr double kDt = 0.05;
  constexpr double kGravity = 9.81;
  for (int step = 0; step < steps; ++step) {
    const Array du = u * slope(u, 1) + v * slope(u, 0) + kGravity * slope(h, 1);
    const Array dv = u * slope(v, 1) + v * slope(v, 0) + kGravity * slope(h, 0);
    u -= kDt * du;
    v -= kDt * dv;
    h -= kDt * (slope(h * u, 1) + slope(h * v, 0));
  }
  return {h, u, v};
}

Array smooth_down(const Array& x) { return 0.25 * (x(kBefore) + 2 * x(kInner) + x(kAfter)); }

Array smooth_across(const Array& x) {
  return 0.25 * (x(kAll, kBefore) + 2 * x(kAll, kInner) + x(kAll, kAfter));
}

// A blur, and then the magnitude of Sobel's gradient.
Results edges(const Array& image) {
  const Array blurred = smooth_across(smooth_down(np::pad(image, 2, "edge")));
  const Array dx = smooth_down(blurred(kAll, kAfter) - blurred(kAll, kBefore));
  const Array dy = smooth_across(blurred(kAfter) - blurred(kBefore));
  return {np::sqrt(dx * dx + dy * dy)};
}

}  // namespace

std::vector<Program> stencil_programs() {
  return {program("heat", one_field, heat), program("wave", two_fields, wave),
          program("shallow_water", rough_sea, shallow_water), program("edges", one_field, edges)};
}

}  // namespace weft::benchmarks
