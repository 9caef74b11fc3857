// Programs on arrays with an axis of a few elements.

#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs colour_image(Generator& rng, int64_t height, int64_t width) {
  return {rng.uniform({height, width, 3}, {.low = -0.2, .high = 1.2}),
          np::array({0.2126, 0.7152, 0.0722})};
}

Results luminance(const Array& image, const Array& weights) {
  return {np::clip(np::sum(image * weights, -1), 0, 1)};
}

Inputs particles(Generator& rng, int64_t count) {
  return {rng.normal({count, 3}), rng.normal({count, 3}, {.scale = 0.5})};
}

// Particles round a softened point mass.
Results orbits(Array position, Array velocity, int steps) {
  constexpr double kDt = 0.05;
  for (int step = 0; step < steps; ++step) {
    const Array squared = np::sum(position * position, 1, {.keepdims = true}) + 0.1;
    velocity -= position * (kDt / (squared * np::sqrt(squared)));
    position += kDt * velocity;
  }
  return {position, velocity};
}

Inputs rotations(Generator& rng, int64_t count) {
  return {rng.normal({count, 4}), rng.normal({count, 3})};
}

// Normalises each quaternion, and rotates a vector by it.
Results quaternions(const Array& q, const Array& vectors) {
  const Array unit = q / np::sqrt(np::sum(q * q, 1, {.keepdims = true}));
  const Array real = unit(slice(), slice(1));
  const Array axis = unit(slice(), slice(1, none));
  const Array twice = 2 * np::cross(axis, vectors);
  return {vectors + real * twice + np::cross(axis, twice)};
}

Inputs mesh(Generator& rng, int64_t vertices, int64_t bones) {
  return {rng.normal({vertices, bones, 3}), rng.uniform({vertices, bones}, {.low = 0.1})};
}

// Each vertex is a weighted mean of where its bones would put it.
Results skinning(const Array& positions, const Array& weights) {
  return {np::sum(weights(ellipsis, newaxis) * positions, 1) /
          np::sum(weights, 1, {.keepdims = true})};
}

}  // namespace

std::vector<Program> short_axis_programs() {
  return {program("luminance", colour_image, luminance), program("orbits", particles, orbits),
          program("quaternions", rotations, quaternions), program("skinning", mesh, skinning)};
}

}  // namespace weft::benchmarks
