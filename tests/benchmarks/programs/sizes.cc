#include "weft/tests/benchmarks/programs/sizes.h"

#include <map>
#include <stdexcept>
#include <string>

namespace weft::benchmarks {
namespace {

struct Sizes {
  Size large, small;
  Size card = {};
};

const Sizes& sizes_of(std::string_view program) {
  // The peers read their inputs and steps from what weft saves, so no size is written elsewhere.
  static const std::map<std::string_view, Sizes> sizes = {
      {"black_scholes", {{{2'000'000}}, {{9001}}, {{32'000'000}}}},
      {"mandelbrot", {{{700, 900}, 40}, {{83, 101}, 12}, {{3500, 4500}, 40}}},
      {"adam", {{{3'000'000}}, {{9001}}, {{32'000'000}}}},

      {"heat", {{{900, 1300}, 10}, {{83, 107}, 3}, {{5000, 6500}, 10}}},
      {"wave", {{{1000, 1100}, 10}, {{83, 101}, 3}, {{5000, 5500}, 10}}},
      {"shallow_water", {{{600, 750}, 6}, {{83, 101}, 3}, {{4000, 5000}, 6}}},
      {"edges", {{{1080, 1920}}, {{83, 101}}, {{4320, 7680}}}},

      {"luminance", {{{1080, 1920}}, {{53, 61}}, {{4320, 7680}}}},
      {"orbits", {{{300'000}, 5}, {{3001}, 3}, {{8'000'000}, 5}}},
      {"quaternions", {{{500'000}}, {{3001}}, {{10'000'000}}}},
      {"skinning", {{{400'000, 5}}, {{701, 5}}, {{5'000'000, 5}}}},

      {"lorenz", {{{3}, 300}, {{3}, 20}, {{3}, 200}}},
      {"hmc", {{{60, 10, 30}, 10}, {{13, 3, 9}, 4}, {{60, 10, 20}, 10}}},
      {"pendulum_gradient", {{{12}, 600}, {{5}, 20}, {{1000}, 200}}},
      {"kalman", {{{4, 2, 500}}, {{4, 2, 11}}, {{4, 2, 200}}}},
      {"kalman_gradient", {{{4, 2, 500}}, {{4, 2, 11}}, {{4, 2, 200}}}},

      {"embedding_bag",
       {{{50'000, 96, 5000, 27}}, {{101, 12, 109, 7}}, {{500'000, 96, 100'000, 27}}}},
      {"embedding_gradient", {{{30'000, 96, 50'000}}, {{101, 12, 701}}, {{100'000, 384, 200'000}}}},
      {"group_by", {{{2'000'000, 1000}}, {{9001, 37}}, {{32'000'000, 10'000}}}},
      {"cloud_in_cell", {{{700'000, 300, 500}}, {{9001, 13, 17}}, {{16'000'000, 1500, 2500}}}},

      {"kmeans", {{{100'000, 24, 50}}, {{1201, 24, 7}}, {{1'000'000, 48, 200}}}},
      {"mlp_step", {{{500, 784, 1000, 100}}, {{37, 21, 30, 5}}, {{8000, 3072, 4000, 1000}}}},
      {"next_token",
       {{{6, 576, 1536, 300, 9000}}, {{2, 96, 50, 11, 37}}, {{4, 1920, 5120, 2000, 32'000}}}},

      {"attention", {{{4, 6, 400, 48}}, {{2, 3, 39, 12}}}},
      {"attention_gradient", {{{4, 6, 300, 48}}, {{2, 3, 39, 12}}}},
      {"transformer", {{{6, 200, 240}}, {{2, 19, 96}}}},
      {"transformer_gradient", {{{4, 200, 240}}, {{2, 19, 96}}}},

      {"conv_3x3", {{{10, 48, 56}}, {{2, 5, 13}}}},
      {"conv_gradient", {{{6, 48, 56}}, {{2, 5, 13}}}},
      {"depthwise", {{{6, 144, 56}}, {{2, 5, 13}}}},
      {"one_channel", {{{720, 1280, 7}}, {{23, 31, 5}}}},

      {"solve_4x4", {{{100'000}}, {{101}}, {{500'000}}}},
      {"inverse_3x3", {{{70'000}}, {{101}}, {{2'000'000}}}},
      {"cholesky_6x6", {{{40'000}}, {{101}}, {{500'000}}}},

      {"solve", {{{1000, 10}}, {{37, 3}}, {{2000, 10}}}},
      {"cholesky", {{{1300}}, {{37}}, {{4000}}}},
      {"gaussian_process", {{{900, 150, 5}}, {{37, 11, 3}}, {{3000, 500, 5}}}},

      {"eigh", {{{350}}, {{23}}}},
      {"svd", {{{450, 250}}, {{29, 17}}}},

      {"long_fft", {{{1, 1 << 20}}, {{1, 256}}, {{4, 1 << 22}}}},
      {"prime_fft", {{{200, 2003}}, {{3, 101}}, {{4000, 2003}}}},
      {"image_fft", {{{768, 1024}}, {{24, 32}}, {{3072, 4096}}}},
      {"spectrogram", {{{3000, 1000}}, {{11, 100}}, {{30'000, 1000}}}},
      {"spectral_solver", {{{256}, 10}, {{32}, 3}, {{2048}, 10}}},
  };
  return sizes.at(program);
}

}  // namespace

bool has_card_size(std::string_view program) { return !sizes_of(program).card.extents.empty(); }

const Size& size_of(std::string_view program, std::string_view variant) {
  const Sizes& sizes = sizes_of(program);
  if (variant == "large") return sizes.large;
  if (variant == "small") return sizes.small;
  if (variant == "card" && has_card_size(program)) return sizes.card;
  throw std::invalid_argument(std::string(program) + " has no variant " + std::string(variant));
}

}  // namespace weft::benchmarks
