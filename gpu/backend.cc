#include "weft/gpu/backend.h"

#include <algorithm>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/base/settings.h"
#include "weft/gpu/kernels/executable.h"
#include "weft/gpu/kernels/fused_loop.h"

namespace weft::detail::gpu {
namespace {

// So that the device can start on a long plan before the host has been through all of it.
constexpr int kLongestSequence = 128;

// A card does so much arithmetic in the time of a few trips through its memory.
constexpr int kLongestProgram = 768;

}  // namespace

GpuBackend& GpuBackend::make(std::string_view name, std::string description,
                             const Capabilities& capabilities, Opener open) {
  any_gpu_opened.store(true, std::memory_order_relaxed);
  // Listed so that a leak checker can still reach one that was lost or released.
  static std::mutex mutex;
  static auto* const made = new std::vector<GpuBackend*>;
  const std::lock_guard lock(mutex);
  return *made->emplace_back(
      new GpuBackend(name, std::make_unique<const std::string>(std::move(description)),
                     capabilities, std::move(open)));
}

// Even the smallest map is deferred: a dispatch costs more than any planning.
GpuBackend::GpuBackend(std::string_view name, std::unique_ptr<const std::string> description,
                       const Capabilities& capabilities, Opener open)
    : Backend({.name = name,
               .description = *description,
               .eager_limit = 0,
               .has_float64 = capabilities.float64,
               .can_wait = capabilities.can_wait,
               .most_points = INT32_MAX,
               .longest_program = kLongestProgram,
               .repeats_broadcast_maps = true,
               .multiplies_half_floats = true,
               .holds_products = true,
               .longest_sequence = kLongestSequence}),
      description_(std::move(description)),
      capabilities_(capabilities),
      open_(std::move(open)) {}

Runtime& GpuBackend::runtime() {
  std::call_once(opened_, [&] {
    runtime_ = std::make_unique<Runtime>(*description_, capabilities_, open_());
  });
  return *runtime_;
}

BufferRef GpuBackend::allocate(int64_t bytes) { return runtime().allocate(bytes); }

BufferRef GpuBackend::allocate_scalar(DType dtype) {
  runtime().driver().check_usable();
  return BufferRef::adopt(new DeviceBuffer(dtype));
}

void GpuBackend::finish() { runtime().driver().finish(); }

void GpuBackend::wait(const Buffer& buffer) {
  runtime().driver().finish();
  if (traits().can_wait) return on_device(buffer).deferred_errors.settle();
  deferred_errors_.add(on_device(buffer).deferred_errors);
}

void GpuBackend::read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) {
  if (buffer.data() != nullptr) {
    runtime().driver().check_usable();
    std::copy_n(buffer.data() + offset, bytes.size(), bytes.data());
    return;
  }
  const Range& range = on_device(buffer).range();
  runtime().driver().read({range.memory, range.offset + offset, std::ssize(bytes)}, bytes.data());
  counters.transfers.add(1);
  on_device(buffer).deferred_errors.settle();
}

std::unique_ptr<const Executable> GpuBackend::compile(const Plan& plan) {
  return make_executable(runtime(), plan);
}

std::unique_ptr<const FusedLoop> GpuBackend::fuse_loop(const LoopBody& body) {
  return make_fused_loop(runtime(), body);
}

}  // namespace weft::detail::gpu
