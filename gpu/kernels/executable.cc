#include "weft/gpu/kernels/executable.h"

#include <algorithm>
#include <concepts>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/gpu/kernels/kernels.h"

namespace weft::detail::gpu {
namespace {

// The primitives that the scheduler turns into others, those that the runtime runs, and HostCall,
// which the CPU runs between two transfers.
template <class P>
concept NeverArrives =
    std::same_as<P, Iota> || std::same_as<P, View> || std::same_as<P, UpdateSlice> ||
    std::same_as<P, Concatenate> || std::same_as<P, CustomRule> || std::same_as<P, Call> ||
    std::same_as<P, Loop> || std::same_as<P, Cond> || std::same_as<P, HostCall>;

void run(const Transfer& transfer, Runtime& runtime, const Pass& pass, Buffers buffers,
         Buffer& output) {
  const auto& [dtype, layout] = pass.arguments[0];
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

// The pass, with layouts that count from the starts of its buffers.
Pass with_offsets(Pass pass, std::span<const Binding> bindings) {
  const auto shift = [&](Argument& argument, int buffer) {
    if (buffer != kNoBuffer)
      argument.layout.offset += bindings[buffer].offset / argument.dtype.itemsize();
  };
  for (int i = 0; i < pass.reads.size(); ++i) shift(pass.arguments[i], pass.reads[i]);
  shift(pass.outputs[0], pass.writes[0]);
  return pass;
}

class GpuExecutable final : public Executable {
 public:
  GpuExecutable(Runtime& runtime, std::span<const Kernel> kernels)
      : runtime_(runtime), kernels_(kernels) {}

  void launch(int kernel, std::span<const Binding> bindings) const override {
    const Pass& pass = kernels_[kernel].passes.front();
    const auto is_shifted = [](const Binding& binding) { return binding.offset != 0; };
    if (std::ranges::any_of(bindings, is_shifted))
      return dispatch(with_offsets(pass, bindings), bindings);
    dispatch(pass, bindings);
  }

  int64_t bytes() const override { return sizeof *this; }

 private:
  void dispatch(const Pass& pass, std::span<const Binding> bindings) const {
    SmallVector<const Buffer*, 8> buffers;
    for (const int buffer : pass.reads) {
      buffers.push_back(buffer == kNoBuffer ? nullptr : bindings[buffer].buffer);
    }
    Buffer& output = *bindings[pass.writes[0]].buffer;
    std::visit(
        [&]<class P>(const P& primitive) {
          if constexpr (!NeverArrives<P>) run(primitive, runtime_, pass, buffers, output);
        },
        pass.primitive);
  }

  Runtime& runtime_;
  std::span<const Kernel> kernels_;
};

}  // namespace

std::unique_ptr<const Executable> make_executable(Runtime& runtime,
                                                  std::span<const Kernel> kernels) {
  return std::make_unique<const GpuExecutable>(runtime, kernels);
}

}  // namespace weft::detail::gpu
