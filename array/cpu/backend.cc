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
#include "weft/array/cpu/strided.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kStackBlockBytes = 4096;

// Copies `operand` to `block` in the shape of `result`.
[[gnu::noinline]] const std::byte* pack(const Node& operand, const Node& result, std::byte* block) {
  const Source source(operand.layout.broadcast_to(result.shape()), operand.dtype.itemsize(),
                      operand.buffer()->data());
  source.copy(Tile::range(0, result.size), block);
  return block;
}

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

  // If each operand is one block or one element already, or is small enough to be made one on the
  // stack, a map is a single inner loop.
  bool run_directly(const Map& map, Operands operands, const Node& result,
                    Buffer& output) override {
    const Loop loop = find_loop(map.op, operands.back()->dtype, result.dtype);
    if (loop == nullptr || map.check) return false;
    std::array<Values, kMaxArity> values;
    alignas(kCacheLine) std::byte blocks[kMaxArity][kStackBlockBytes];
    for (size_t i = 0; i < operands.size(); ++i) {
      const Node& operand = *operands[i];
      const bool is_block = operand.size == result.size && operand.layout.contiguous();
      values[i] = {operand.data(), !is_block};
      if (is_block || operand.size == 1) continue;
      if (result.size == 0 || result.size * operand.dtype.itemsize() > kStackBlockBytes)
        return false;
      values[i] = {pack(operand, result, blocks[i]), false};
    }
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
