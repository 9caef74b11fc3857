#include "weft/gpu/backend.h"

#include <algorithm>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/base/settings.h"
#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {
namespace {

// The primitives that lowering turns into others, and HostCall, which the CPU runs between two
// transfers.
template <class P>
concept NeverArrives =
    std::same_as<P, Iota> || std::same_as<P, View> || std::same_as<P, UpdateSlice> ||
    std::same_as<P, Concatenate> || std::same_as<P, CustomRule> || std::same_as<P, HostCall>;

void run(const Transfer& transfer, Runtime& runtime, const Kernel& kernel, Buffers buffers,
         Buffer& output) {
  const auto& [dtype, layout] = kernel.arguments[0];
  const int64_t offset = layout.offset * dtype.itemsize();
  const Range& destination = on_device(output).range();
  if (const std::byte* host = buffers[0]->data()) {
    runtime.driver().write(host + offset, destination);
  } else {
    std::vector<std::byte> staged(output.bytes());
    transfer.from->read(*buffers[0], offset, staged);
    runtime.driver().write(staged.data(), destination);
  }
  counters.transfers.add(1);
}

void run_kernel(Runtime& runtime, const Kernel& kernel, Buffers buffers, Buffer& output) {
  std::visit(
      [&]<class P>(const P& primitive) {
        if constexpr (!NeverArrives<P>) run(primitive, runtime, kernel, buffers, output);
      },
      kernel.primitive);
}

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
               .can_wait = capabilities.can_wait}),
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

BufferRef GpuBackend::part_of(const BufferRef& whole, int64_t offset, int64_t bytes) {
  if (bytes == 0) return allocate(0);
  const Range& range = on_device(*whole).range();
  auto* part = new DeviceBuffer({range.memory, range.offset + offset, bytes}, whole);
  part->doubts = on_device(*whole).doubts;
  return BufferRef::adopt(part);
}

void GpuBackend::wait(const Buffer& buffer) {
  runtime().driver().finish();
  if (traits().can_wait) on_device(buffer).doubts.settle();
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
  on_device(buffer).doubts.settle();
}

void GpuBackend::run(const Kernel& kernel, Buffers buffers, Buffer& output) {
  run_kernel(runtime(), kernel, buffers, output);
}

// Each pass runs over all the rows in turn, so what one leaves for the next needs a buffer too.
void GpuBackend::run_rows(const RowPasses& passes, std::span<const BufferRef> buffers) {
  SmallVector<std::pair<Slot, BufferRef>, 8> own;
  const auto buffer_in = [&](Slot slot) -> Buffer* {
    if (slot == kNoSlot) return nullptr;
    const auto found = std::ranges::find(own, slot, &std::pair<Slot, BufferRef>::first);
    return found != own.end() ? found->second.get() : buffers[slot].get();
  };
  for (const Launch& pass : passes.passes) {
    if (buffer_in(pass.output) == nullptr) {
      const auto& [dtype, layout] = pass.kernel.output;
      own.emplace_back(pass.output, allocate(element_count(layout.shape) * dtype.itemsize()));
    }
    SmallVector<const Buffer*, 8> arguments;
    for (const Slot slot : pass.arguments) arguments.push_back(buffer_in(slot));
    run(pass.kernel, arguments, *buffer_in(pass.output));
  }
}

}  // namespace weft::detail::gpu
