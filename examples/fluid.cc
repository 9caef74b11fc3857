// Finds the viscosity of a fluid from a picture of how it ends, by differentiating through the
// whole simulation. The fluid fills a periodic square, and is solved for in Fourier space.

#include <fmt/base.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <string>

#include "weft/examples/program.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

constexpr double kTimeStep = 0.004;
constexpr double kViscosity = 0.002;
constexpr double kFirstGuess = 0.01;
constexpr int kRounds = 6;
// The gradient keeps one state for each stretch of so many steps, and computes the others again.
constexpr int kStretch = 50;

class Fluid {
 public:
  explicit Fluid(int size)
      : size_(size),
        kx_(np::fft::rfftfreq(size, 1.0 / size)),
        ky_(np::fft::fftfreq(size, 1.0 / size)(np::slice(), np::newaxis)),
        k_squared_(kx_ * kx_ + ky_ * ky_) {}

  // The spectrum of some random eddies.
  np::Array stirred() const {
    const np::Array noise = np::random::Generator(1).normal({size_, size_});
    const np::Array eddies =
        np::fft::irfft2(np::fft::rfft2(noise) * k_squared_ * np::exp(-k_squared_ / 12));
    return np::fft::rfft2(3 * eddies / np::std(eddies));
  }

  // The vorticity after so many steps. Diffusion is exact, and the flow takes the midpoint rule.
  np::Array vorticity(const np::Array& start, const np::Array& viscosity, int steps) const {
    const np::Array decay = np::exp(-0.5 * kTimeStep * viscosity * k_squared_);
    const auto step = [&](const np::Array&, const np::Array& spectrum) {
      const np::Array middle = decay * (spectrum + 0.5 * kTimeStep * carried(spectrum));
      return decay * (decay * spectrum + kTimeStep * carried(middle));
    };
    const auto stretch = np::checkpoint(
        [&](const np::Array& spectrum) { return np::fori_loop(0, kStretch, step, spectrum); });
    const auto each = [&](const np::Array&, const np::Array& spectrum) {
      return stretch(spectrum);
    };
    return np::fft::irfft2(np::fori_loop(0, steps / kStretch, each, start));
  }

 private:
  // The rate at which the flow changes the vorticity. The shortest waves are dropped, since their
  // products would alias.
  np::Array carried(const np::Array& spectrum) const {
    const np::Array stream = spectrum / np::maximum(k_squared_, 1);
    const auto slope = [](const np::Array& k, const np::Array& field) {
      return np::fft::irfft2(np::complex(0, k) * field);
    };
    const np::Array change =
        slope(kx_, stream) * slope(ky_, spectrum) - slope(ky_, stream) * slope(kx_, spectrum);
    return np::where(9 * k_squared_ < size_ * size_, np::fft::rfft2(change), 0);
  }

  int size_;
  np::Array kx_;
  np::Array ky_;
  np::Array k_squared_;
};

void fit(int size, int steps, const std::string& picture) {
  const Fluid fluid(size);
  const np::Array start = fluid.stirred();
  const np::Array seen = fluid.vorticity(start, np::array(kViscosity), steps);
  const auto misfit = np::jit(np::value_and_grad([&](const np::Array& log_viscosity) {
    return np::mean(np::square(fluid.vorticity(start, np::exp(log_viscosity), steps) - seen));
  }));

  fmt::println("true viscosity {:.6f}", kViscosity);
  np::Array log_viscosity = np::array(std::log(kFirstGuess));
  for (int round = 1; round <= kRounds; ++round) {
    const auto [loss, slope] = misfit(log_viscosity);
    // The loss is about a parabola that touches zero, and this is the step to its lowest point.
    log_viscosity -= np::where(slope == 0, 0, np::clip(2 * loss / slope, -1, 1));
    fmt::println("round {}/{}  loss {:.2e}  viscosity {:.6f}", round, kRounds, loss.item<double>(),
                 std::exp(log_viscosity.item<double>()));
  }
  fmt::println("peak memory {:.0f} MB", static_cast<double>(np::stats().peak_bytes) / 1e6);

  const np::Array fitted = fluid.vorticity(start, np::exp(log_viscosity), steps);
  const np::Array halfway = fluid.vorticity(start, np::array(kViscosity), steps / 2);
  const np::Array frames = np::stack({np::fft::irfft2(start), halfway, seen, fitted});
  np::chans(frames / np::max(np::abs(frames), {1, 2}, {.keepdims = true}), {.scale = 2})
      .save(picture);
  fmt::println("{} shows the vorticity at the start, halfway, at the end, and at the fitted end",
               picture);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Fits the viscosity of a simulated fluid, and draws the flow.", "fluid");
  int size = 128;
  int steps = 2000;
  std::string picture = "fluid.png";
  app.add_option("--size", size, "The points along each side")
      ->check(CLI::IsMember({32, 64, 128, 256}));
  app.add_option("--steps", steps, "The steps in time, rounded down to a multiple of 50")
      ->check(CLI::Range(kStretch, 100'000));
  app.add_option("--picture", picture, "The PNG file to write");
  return examples::run_program(app, argc, argv, [&] {
    examples::return_to_users_directory();
    fit(size, steps, picture);
  });
}
