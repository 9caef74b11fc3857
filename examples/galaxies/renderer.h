#pragma once

#include <cstdint>

#include "weft/examples/galaxies/gpu.h"

namespace examples {

// Draws stars as points whose light adds up, into an image that the host can read.
class Renderer {
 public:
  static constexpr uint32_t kWidth = 960;
  static constexpr uint32_t kHeight = 540;

  explicit Renderer(Gpu& gpu);

  // Each buffer has three floats for a star. Returns RGBA in float16, on the CPU, which is good
  // until the next call.
  weft::Array draw(vk::Buffer positions, const weft::vulkan::Export& light);

 private:
  Gpu& gpu_;
  vk::raii::DeviceMemory image_memory_ = nullptr;
  vk::raii::Image image_ = nullptr;
  vk::raii::ImageView view_ = nullptr;
  vk::raii::PipelineLayout layout_;
  vk::raii::Pipeline pipeline_;
  Buffer pixels_;
};

}  // namespace examples
