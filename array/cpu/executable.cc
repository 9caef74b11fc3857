#include "weft/array/cpu/executable.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/base/float_mode.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/rows.h"
#include "weft/array/cpu/short_rows.h"
#include "weft/array/cpu/wavefront.h"
#include "weft/array/schedule/boxes.h"

namespace weft::detail::cpu {
namespace {

using Buffers = std::span<const Binding>;
// See Addresses for the flag.
using CompiledKernel = std::function<void(Buffers, bool may_generate)>;

SmallVector<Address, 16> addresses_of(std::span<const int> numbers, Buffers buffers) {
  SmallVector<Address, 16> addresses;
  for (const int number : numbers) addresses.push_back(address_of(number, buffers));
  return addresses;
}

CompiledKernel compile_transfer(const Transfer& transfer, const Pass& pass) {
  const auto bytes =
      static_cast<size_t>(element_count(pass.domain) * pass.output().dtype.itemsize());
  return [&pass, from = transfer.from, bytes](Buffers buffers, bool) {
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
    return [&first, &map, run = compile_with_epilogue(first, map)](Buffers buffers, bool) {
      run({addresses_of(first.reads, buffers), addresses_of(first.writes, buffers)},
          {addresses_of(map.reads, buffers), addresses_of(map.writes, buffers),
           footprint_of(buffers)});
    };
  }
  if (const auto* transfer = std::get_if<Transfer>(&first.primitive)) {
    return compile_transfer(*transfer, first);
  }
  return [&first, run = compile(first)](Buffers buffers, bool may_generate) {
    run({addresses_of(first.reads, buffers), addresses_of(first.writes, buffers),
         footprint_of(buffers), may_generate});
  };
}

// Each box of a map and each height of a band has a program, which is most of what is kept.
int64_t estimate_bytes(const Kernel& kernel) {
  int64_t bytes = 0;
  for (const Pass& pass : kernel.passes) {
    const int64_t programs = kernel.kind == Kernel::Kind::kRows ? 2 : count_boxes(cuts_of(pass));
    bytes += programs * (2 * int64_t{sizeof(Program)} + int64_t{sizeof(Pass)} +
                         pass.program.size() * int64_t{sizeof(Strided)});
  }
  return bytes;
}

class CpuExecutable final : public Executable {
 public:
  CpuExecutable(const Plan& plan, const Backend& cpu)
      : kernels_(plan.kernels), wavefronts_(plan, cpu) {
    compiled_.reserve(kernels_.size());
    for (const Kernel& kernel : kernels_) {
      const bool is_own = kernel.backend == &cpu;
      compiled_.push_back(is_own ? Compiled{compile_kernel(kernel), ShortRows::of(kernel)}
                                 : Compiled());
      if (is_own)
        bytes_ += estimate_bytes(kernel) * (wavefronts_.has(std::ssize(compiled_) - 1) ? 2 : 1);
    }
  }

  void launch(int kernel, Buffers buffers) const override {
    if (kernel >= std::ssize(kernels_))
      return wavefronts_.run(kernel - std::ssize(kernels_), buffers);
    // The other device counts a transfer.
    if (!is<Transfer>(kernels_[kernel].passes.front().primitive)) counters.kernels.add(1);
    const StandardFloatMode mode;
    using enum ShortRows::Outcome;
    const auto& [by_passes, unrolled] = compiled_[kernel];
    const ShortRows::Outcome outcome = unrolled != nullptr ? unrolled->try_to_run(buffers) : kNever;
    if (outcome != kRan) by_passes(buffers, /*may_generate=*/outcome == kNever);
  }

  int64_t bytes() const override { return bytes_; }

 private:
  struct Compiled {
    CompiledKernel by_passes;
    std::unique_ptr<const ShortRows> unrolled;
  };

  std::span<const Kernel> kernels_;
  std::vector<Compiled> compiled_;
  Wavefronts wavefronts_;
  int64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<const Executable> compile_kernels(const Plan& plan, const Backend& cpu) {
  return std::make_unique<const CpuExecutable>(plan, cpu);
}

bool always_finishes(const Kernel& kernel) {
  // Past these, partial sums take memory in proportion to the work.
  constexpr int64_t kDeepestProduct = 16 << 10;
  constexpr int64_t kLargestReduction = 1 << 20;
  const auto finishes = [](const Pass& pass) {
    const auto checks = [](const Instruction& step) { return step.map.check != nullptr; };
    if (std::ranges::any_of(pass.program, checks)) return false;
    if (is<Matmul>(pass.primitive)) return pass.arguments[0].layout.shape.back() <= kDeepestProduct;
    if (is<Reduce>(pass.primitive)) return element_count(pass.domain) <= kLargestReduction;
    return is<Map>(pass.primitive);
  };
  return kernel.kind != Kernel::Kind::kRows && std::ranges::all_of(kernel.passes, finishes);
}

}  // namespace weft::detail::cpu
