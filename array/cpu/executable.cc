#include "weft/array/cpu/executable.h"

#include <functional>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/base/float_mode.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/rows.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {
namespace {

using Buffers = std::span<const Binding>;
using CompiledKernel = std::function<void(Buffers)>;

SmallVector<Address, 16> addresses_of(std::span<const int> numbers, Buffers buffers) {
  SmallVector<Address, 16> addresses;
  for (const int number : numbers) {
    if (number == kNoBuffer) {
      addresses.emplace_back();
    } else {
      const auto& [buffer, offset, bytes] = buffers[number];
      addresses.push_back({buffer->data() + offset, bytes});
    }
  }
  return addresses;
}

CompiledKernel compile_transfer(const Transfer& transfer, const Pass& pass) {
  const auto bytes =
      static_cast<size_t>(element_count(pass.domain) * pass.output().dtype.itemsize());
  return [&pass, from = transfer.from, bytes](Buffers buffers) {
    const Binding& source = buffers[pass.reads[0]];
    const Binding& destination = buffers[pass.writes[0]];
    from->read(*source.buffer, source.offset + start_of(pass.arguments[0]),
               {destination.buffer->data() + destination.offset, bytes});
  };
}

CompiledKernel compile_kernel(const Kernel& kernel) {
  const Pass& first = kernel.passes.front();
  if (kernel.kind == Kernel::Kind::kRows) return RowKernel(kernel);
  if (kernel.kind == Kernel::Kind::kEpilogue) {
    const Pass& map = kernel.passes.back();
    return [&first, &map, run = compile_with_epilogue(first, map)](Buffers buffers) {
      run({addresses_of(first.reads, buffers), addresses_of(first.writes, buffers)},
          {addresses_of(map.reads, buffers), addresses_of(map.writes, buffers)});
    };
  }
  if (const auto* transfer = std::get_if<Transfer>(&first.primitive)) {
    return compile_transfer(*transfer, first);
  }
  return [&first, run = compile(first)](Buffers buffers) {
    run({addresses_of(first.reads, buffers), addresses_of(first.writes, buffers)});
  };
}

// Each box of a map and each height of a band has a program, which is most of what is kept.
int64_t estimate_bytes(const Kernel& kernel) {
  int64_t bytes = 0;
  for (const Pass& pass : kernel.passes) {
    const int64_t programs = kernel.kind == Kernel::Kind::kRows ? 2 : count_boxes(cuts_of(pass));
    bytes += programs *
             (2 * int64_t{sizeof(Program)} + pass.program.size() * int64_t{sizeof(Strided)} / 2);
  }
  return bytes;
}

class CpuExecutable final : public Executable {
 public:
  CpuExecutable(std::span<const Kernel> kernels, const Backend& cpu) : kernels_(kernels) {
    compiled_.reserve(kernels.size());
    for (const Kernel& kernel : kernels) {
      const bool is_own = kernel.backend == &cpu;
      compiled_.push_back(is_own ? compile_kernel(kernel) : nullptr);
      if (is_own) bytes_ += estimate_bytes(kernel);
    }
  }

  void launch(int kernel, Buffers buffers) const override {
    // The other device counts a transfer.
    if (!is<Transfer>(kernels_[kernel].passes.front().primitive)) counters.kernels.add(1);
    const StandardFloatMode mode;
    compiled_[kernel](buffers);
  }

  int64_t bytes() const override { return bytes_; }

 private:
  std::span<const Kernel> kernels_;
  std::vector<CompiledKernel> compiled_;
  int64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<const Executable> compile_kernels(std::span<const Kernel> kernels,
                                                  const Backend& cpu) {
  return std::make_unique<const CpuExecutable>(kernels, cpu);
}

}  // namespace weft::detail::cpu
