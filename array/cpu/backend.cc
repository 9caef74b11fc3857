#include "weft/array/cpu/backend.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "weft/array/base/error.h"
#include "weft/array/base/float_mode.h"
#include "weft/array/base/fork.h"
#include "weft/array/cpu/codegen/policy.h"
#include "weft/array/cpu/executable.h"
#include "weft/array/cpu/fused_loop.h"
#include "weft/array/cpu/interpreter/strided.h"
#include "weft/array/cpu/loops/checked.h"
#include "weft/array/cpu/memory/allocator.h"
#include "weft/array/cpu/rows.h"
#include "weft/array/cpu/runtime/simd_target.h"
#include "weft/array/cpu/wavefront_order.h"
#include "weft/array/ir/node.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kStackBlockBytes = 4096;

// Whether a loop can read `operand` where it lies, for a result of `size` elements.
bool lies_ready(const Node& operand, int64_t size) {
  return operand.size == 1 || (operand.size == size && operand.layout.contiguous());
}

std::byte* room_for(const Node& result, BufferRef& output) {
  if (!output) output = allocate(result.bytes());
  return output->data();
}

void run_loop(Loop loop, const Values* values, BufferRef& output, const Node& result) {
  const StandardFloatMode mode;
  loop(values, room_for(result, output), result.size);
  counters.kernels.add(1);
}

// Returns whether the map is one that has such a loop.
[[gnu::noinline]] bool run_checked(const Map& map, const Values* values, BufferRef& output,
                                   const Node& result) {
  const CheckedLoop loop = find_checked_loop(map.op);
  if (loop == nullptr) return false;
  counters.kernels.add(1);
  if (!loop(values, room_for(result, output), result.size)) map.check->fail();
  return true;
}

// Copies what does not lie ready to the stack first. Returns whether it fitted.
[[gnu::noinline]] bool run_packed(Loop loop, Operands operands, Values* values, const Node& result,
                                  BufferRef& output) {
  alignas(kCacheLine) std::byte blocks[kMaxArity][kStackBlockBytes];
  for (size_t i = 0; i < operands.size(); ++i) {
    const Node& operand = *operands[i];
    const int64_t itemsize = operand.dtype.itemsize();
    if (lies_ready(operand, result.size)) continue;
    if (result.size == 0 || result.size * itemsize > kStackBlockBytes) return false;
    const Strided array({operand.dtype, operand.layout.broadcast_to(result.shape())});
    Source(array, operand.buffer()->data()).copy(Tile::range(0, result.size), blocks[i]);
    values[i] = {blocks[i], false};
  }
  run_loop(loop, values, output, result);
  return true;
}

class CpuBackend final : public Backend {
 public:
  CpuBackend()
      : Backend({.name = "CPU",
                 .description = "CPU",
                 .eager_limit = 8 * kBlock,
                 .has_float64 = true,
                 .longest_program = 768,
                 .most_chained_outputs = 64,
                 .copies_around_updates = true,
                 .repeats_checks = true,
                 .longest_fft = 4096,
                 .end_of_sequence = &end_of_wavefront,
                 .always_finishes = &always_finishes,
                 .band = &band_of,
                 .arena_alignment = kCacheLine}) {
    try {
      select_simd_target();
    } catch (const std::invalid_argument& error) {
      throw ValueError(error.what());
    }
    codegen::policy();
  }

  BufferRef allocate(int64_t bytes) override { return cpu::allocate(bytes); }

  BufferRef allocate_free_zeros(int64_t bytes) override { return cpu::allocate_free_zeros(bytes); }

  BufferRef allocate_scalar(DType dtype) override { return cpu::allocate(dtype.itemsize()); }

  void finish() override {}

  void wait(const Buffer&) override {}

  void read(const Buffer& buffer, int64_t offset, std::span<std::byte> bytes) override {
    std::copy_n(buffer.data() + offset, bytes.size(), bytes.data());
  }

  std::unique_ptr<const Executable> compile(const Plan& plan) override {
    return compile_kernels(plan, *this);
  }

  std::unique_ptr<const FusedLoop> fuse_loop(const LoopBody& body) override {
    return make_fused_loop(body);
  }

  // If each operand is one block or one element already, or is small enough to be made one on the
  // stack, a map is a single inner loop.
  bool run_directly(const Map& map, Operands operands, const Node& result,
                    BufferRef& output) override {
    const Loop loop = find_loop(map.op, operands.back()->dtype, result.dtype);
    if (loop == nullptr) return false;
    std::array<Values, kMaxArity> values;
    bool ready = true;
    for (size_t i = 0; i < operands.size(); ++i) {
      values[i] = {operands[i]->data(), operands[i]->size != result.size};
      ready &= lies_ready(*operands[i], result.size);
    }
    if (map.check) return ready && run_checked(map, values.data(), output, result);
    if (!ready) return run_packed(loop, operands, values.data(), result, output);
    run_loop(loop, values.data(), output, result);
    return true;
  }
};

}  // namespace

Backend& backend() {
  return lazy_global([] { return CpuBackend(); });
}

}  // namespace weft::detail::cpu
