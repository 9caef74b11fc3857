#include "weft/array/cpu/backend.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "weft/array/core/error.h"
#include "weft/array/core/node.h"
#include "weft/array/cpu/allocator.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/row_passes.h"
#include "weft/array/cpu/runtime/float_mode.h"
#include "weft/array/cpu/runtime/simd_target.h"

namespace weft::detail::cpu {
namespace {

class BufferPart final : public Buffer {
 public:
  BufferPart(const BufferRef& whole, int64_t offset, int64_t bytes)
      : Buffer(whole->data() + offset, bytes, Owner::kOther), whole_(whole) {}

 private:
  BufferRef whole_;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend()
      : Backend(
            {.name = "CPU", .description = "CPU", .eager_limit = 8 * kBlock, .has_float64 = true}) {
    try {
      select_simd_target();
    } catch (const std::invalid_argument& error) {
      throw ValueError(error.what());
    }
  }

  BufferRef allocate(int64_t bytes) override { return cpu::allocate(bytes); }

  BufferRef allocate_free_zeros(int64_t bytes) override { return cpu::allocate_free_zeros(bytes); }

  BufferRef allocate_scalar(DType dtype) override { return cpu::allocate(dtype.itemsize()); }

  BufferRef part_of(const BufferRef& whole, int64_t offset, int64_t bytes) override {
    return BufferRef::adopt(new BufferPart(whole, offset, bytes));
  }

  void wait(const Buffer&) override {}

  void read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) override {
    std::copy_n(buffer.data() + offset, bytes.size(), bytes.data());
  }

  void run(const Kernel& kernel, Buffers buffers, Buffer& output) override {
    if (!std::holds_alternative<Transfer>(kernel.primitive)) counters.kernels.add(1);
    const StandardFloatMode mode;
    run_kernel(kernel, buffers, output);
  }

  void run_rows(const RowPasses& passes, std::span<const BufferRef> buffers) override {
    counters.kernels.add(1);
    cpu::run_rows(passes, buffers);
  }

  // If each operand is one block or one element already, a map is a single inner loop.
  bool run_directly(const Map& map, Operands operands, const Node& result,
                    Buffer& output) override {
    std::array<Values, kMaxArity> values;
    for (size_t i = 0; i < operands.size(); ++i) {
      const Node& operand = *operands[i];
      const bool is_block = operand.size == result.size && operand.layout.contiguous();
      if (!is_block && operand.size != 1) return false;
      values[i] = {operand.data(), !is_block};
    }
    const Loop loop = find_loop(map.op, operands.back()->dtype, result.dtype);
    if (loop == nullptr || map.check) return false;
    const StandardFloatMode mode;
    loop(values.data(), output.data(), result.size);
    counters.kernels.add(1);
    return true;
  }
};

}  // namespace

Backend& backend() {
  static CpuBackend instance;
  return instance;
}

}  // namespace weft::detail::cpu
