// Fourier transforms, of lengths that are powers of two, round numbers and primes.

#include "weft/ops/fft/fft.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/complex.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs complex_lines(Generator& rng, int64_t count, int64_t length) {
  return {np::complex(rng.normal({count, length}), rng.normal({count, length}))};
}

Results long_fft(const Array& z) { return {np::fft::fft(z)}; }

Results prime_fft(const Array& z) { return {np::fft::fft(z)}; }

Results image_fft(const Array& z) { return {np::fft::fft2(z)}; }

Inputs frames(Generator& rng, int64_t count, int64_t length) {
  return {rng.normal({count, length}), rng.uniform(length)};
}

Results spectrogram(const Array& frames, const Array& window) {
  return {np::abs(np::fft::rfft(frames * window))};
}

Inputs field(Generator& rng, int64_t side) {
  return {rng.normal({side, side}, {.scale = 0.3}), rng.uniform({side, side / 2 + 1})};
}

// The Allen-Cahn equation, with diffusion in Fourier space.
Results spectral_solver(Array u, const Array& decay, int steps) {
  for (int step = 0; step < steps; ++step) {
    u = np::fft::irfft2(decay * np::fft::rfft2(u + 0.5 * (u - u * u * u)));
  }
  return {u};
}

}  // namespace

std::vector<Program> fourier_programs() {
  return {
      program("long_fft", complex_lines, long_fft), program("prime_fft", complex_lines, prime_fft),
      program("image_fft", complex_lines, image_fft), program("spectrogram", frames, spectrogram),
      program("spectral_solver", field, spectral_solver)};
}

}  // namespace weft::benchmarks
