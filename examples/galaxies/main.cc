// Two galaxies pass each other and throw out tails. The program owns its Vulkan device, its vertex
// buffer and its graphics pipeline; weft moves the stars in that buffer, and the host sees only the
// finished pictures.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <numbers>
#include <tuple>
#include <utility>

#include "weft/examples/galaxies/gpu.h"
#include "weft/examples/galaxies/renderer.h"
#include "weft/examples/program.h"
#include "weft/gpu/vulkan/vulkan.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

constexpr double kTimeStep = 0.05;
constexpr int kStepsInFrame = 8;
constexpr double kSoftening = 0.2;  // The squared radius over which a core's mass is spread.

// Rows of x, y and z. The first two are the galaxies' cores, which have all the mass.
struct Stars {
  np::Array position;
  np::Array velocity;
  np::Array colour;
};

// Stars on circles around the two cores, in turn.
Stars make_galaxies(int64_t count) {
  np::random::Generator random(7);
  const np::Shape each = {count / 2, 2, 1};
  np::Array radius = 2.1 * np::power(random.uniform(each), 0.85);
  np::Array height = 0.02 * random.normal(each);
  radius.at(0) = 0;
  height.at(0) = 0;
  // Bunching the angles winds each disc into two arms.
  np::Array angle = 2 * std::numbers::pi * random.uniform(each);
  angle = angle + 0.3 * np::sin(2 * angle + 5 * radius);
  const np::Array speed = radius * np::power(radius * radius + kSoftening, -0.75);

  // For each galaxy: the axes of its disc, and where its core starts.
  const np::Array across = np::array({{1.0, 0.0, 0.0}, {0.8, 0.0, 0.6}});
  const np::Array along = np::array({{0.0, 1.0, 0.0}, {0.0, 1.0, 0.0}});
  const np::Array centre = np::array({{-2.4, 2.7, 0.0}, {2.4, -2.7, 0.0}});
  const np::Array drift = np::array({{-0.02, -0.32, 0.0}, {0.02, 0.32, 0.0}});
  const np::Array rim = np::array({{0.12, 0.38, 1.0}, {1.0, 0.2, 0.32}});

  const np::Array position = centre + radius * (np::cos(angle) * across + np::sin(angle) * along) +
                             height * np::cross(across, along);
  const np::Array velocity = drift + speed * (np::cos(angle) * along - np::sin(angle) * across);
  const np::Array colour =
      rim + np::exp(-2 * radius * radius) * (np::array({1.0, 0.7, 0.35}) - rim);
  return {position.reshape({-1, 3}), velocity.reshape({-1, 3}), colour.reshape({-1, 3})};
}

std::pair<np::Array, np::Array> advance(np::Array position, np::Array velocity) {
  for (int step = 0; step < kStepsInFrame; ++step) {
    const np::Array to_cores = position(np::slice(0, 2)) - np::expand_dims(position, 1);
    const np::Array squared = np::sum(to_cores * to_cores, -1, {.keepdims = true}) + kSoftening;
    velocity = velocity + kTimeStep * np::sum(to_cores / (squared * np::sqrt(squared)), 1);
    position = position + kTimeStep * velocity;
  }
  return {position, velocity};
}

// Like film, this saturates gently.
void develop(const np::Array& light, const std::filesystem::path& path) {
  const np::Array exposure = light(np::ellipsis, np::slice(0, 3)).astype(np::float32);
  const np::Array night = np::array({0.0004, 0.0006, 0.002});
  const np::Array shade = np::sqrt((exposure + night) / (exposure + night + 1));
  np::rgb(shade, {.channels_last = true, .gutter_px = 0, .frame_px = 0}).save(path);
}

void simulate(int64_t wanted, int frames, const std::filesystem::path& folder) {
  vk::PhysicalDeviceVulkan13Features newer{.dynamicRendering = true};
  vk::PhysicalDeviceVulkan12Features older{.pNext = &newer, .timelineSemaphore = true};
  const vk::PhysicalDeviceFeatures2 features{.pNext = &older};
  examples::Gpu gpu(features);
  examples::Renderer renderer(gpu);

  const Stars start = make_galaxies(wanted);
  const int64_t count = start.position.shape(0);
  using enum vk::BufferUsageFlagBits;
  const examples::Buffer vertices =
      gpu.make_buffer(count * 3 * sizeof(float), eVertexBuffer | eStorageBuffer | eTransferDst,
                      examples::Gpu::kOnDevice);
  const np::vulkan::BufferPlace place = {.buffer = *vertices.handle};

  const examples::Adoption adoption(gpu);
  const np::Device device = adoption.device;
  fmt::println("{} stars on {}", count, device.description());
  np::vulkan::copy_to(start.position.to(device), place);
  np::Array velocity = start.velocity.to(device);
  const np::Array colour = (start.colour * (40000.0 / count)).to(device);

  std::filesystem::create_directories(folder);
  const auto step = np::jit(advance);
  const int64_t transfers = np::stats().transfers;
  for (int frame = 0; frame < frames; ++frame) {
    np::Array position = np::vulkan::wrap(device, place, {count, 3}, np::float32);
    std::tie(position, velocity) = step(position, velocity);
    np::vulkan::copy_to(position, place);
    // Faster stars shine brighter. Signals come in order, so this one covers the copy too.
    const np::Array speed = np::sqrt(np::sum(velocity * velocity, 1, {.keepdims = true}));
    const np::vulkan::Export light = np::vulkan::share(colour * (0.6 + 0.5 * speed));
    develop(renderer.draw(*vertices.handle, light), folder / fmt::format("{:04}.png", frame));
  }
  fmt::println("{} frames in {}; transfers of stars while drawing: {}", frames, folder.string(),
               np::stats().transfers - transfers);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Simulates two galaxies in a Vulkan application's buffer, and draws them.",
               "particles");
  int64_t stars = 400'000;
  int frames = 40;
  std::filesystem::path folder = "frames";
  app.add_option("--stars", stars, "How many stars")->check(CLI::Range(2, 4'000'000));
  app.add_option("--frames", frames, "How many pictures")->check(CLI::PositiveNumber);
  app.add_option("--out", folder, "The folder for the pictures");
  return examples::run_program(app, argc, argv, [&] {
    examples::return_to_users_directory();
    simulate(stars, frames, folder);
  });
}
