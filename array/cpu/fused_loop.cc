#include "weft/array/cpu/fused_loop.h"

#include <algorithm>
#include <utility>

#include "weft/array/base/counters.h"
#include "weft/array/base/float_mode.h"
#include "weft/array/cpu/codegen/lower/loop_kernel.h"
#include "weft/array/cpu/codegen/routine.h"
#include "weft/array/cpu/codegen/tiering.h"
#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {
namespace {

using codegen::LoopKernel;
using codegen::Routine;

#ifdef __wasm__
// An engine switches to its optimised form of a function only between calls.
constexpr int64_t kMostSteps = 4096;
#else
constexpr int64_t kMostSteps = INT32_MAX;
#endif

using Bindings = SmallVector<Binding, 32>;

class CpuLoop final : public FusedLoop {
 public:
  CpuLoop(LoopBody body, LoopKernel kernel)
      : body_(std::move(body)), kernel_(std::move(kernel)), tiering_(kernel_.instructions()) {
    for (const Plan::Buffer& buffer : std::span(plan().buffers).subspan(plan().inputs)) {
      starts_.push_back(temporary_bytes_);
      temporary_bytes_ += ceil_divide(buffer.bytes, kCacheLine) * kCacheLine;
    }
  }

  int64_t most_steps(int64_t certain_steps) const override {
    const int64_t work = std::ssize(plan().launches) * codegen::kWorkToStartPass;
    const int64_t later = std::min(certain_steps - 1, int64_t{INT32_MAX});
    return find_routine(work, later * work) != nullptr ? kMostSteps : 0;
  }

  void launch(int64_t steps, std::span<const Binding> given) const override {
    const Scratch memory(1, temporary_bytes_);
    Buffer temporaries(memory.block(0), temporary_bytes_, Buffer::Owner::kOther);
    Bindings buffers;
    buffers.append(given.first(plan().inputs));
    for (int i = plan().inputs; const int64_t start : starts_) {
      buffers.push_back({&temporaries, start, plan().buffers[i++].bytes});
    }
    buffers.append(given.last(body_.carries));

    const auto run_launch = [&](int launch, int step) { call_back(launch, step, buffers); };
    const LoopKernel::Launcher launcher = run_launch;
    codegen::Invocation invocation(*tiering_.generated(), &launcher);
    invocation.set(0, static_cast<intptr_t>(steps));
    for (int i = 0; i < buffers.size(); ++i) {
      invocation.set(1 + i, buffers[i].buffer->data() + buffers[i].offset);
    }
    counters.kernels.add(1);
    const StandardFloatMode mode;
    invocation.run();
  }

 private:
  const Plan& plan() const { return body_.plan; }

  const Routine* find_routine(int64_t work, int64_t later_work) const {
    const auto generate = [&](const codegen::Target&) -> std::unique_ptr<const Routine> {
      std::optional<Routine> routine = Routine::compile(kernel_.lower(), "loop");
      return routine ? std::make_unique<const Routine>(*std::move(routine)) : nullptr;
    };
    return tiering_.find(work, generate, later_work);
  }

  void call_back(int number, int step, std::span<const Binding> buffers) const {
    const Plan::Launch& launch = plan().launches[number];
    SmallVector<Binding, 8> arguments;
    for (const auto& [buffer, offset, bytes] : launch.arguments) {
      Binding& argument = arguments.emplace_back(
          buffer < body_.carries ? buffers.last(body_.carries)[buffer] : buffers[buffer]);
      const auto* cursor = std::ranges::find(body_.cursors, buffer, &LoopBody::Cursor::input);
      argument.offset += offset + (cursor != body_.cursors.end() ? step * cursor->stride : 0);
    }
    body_.kernels->launch(launch.kernel, arguments);
  }

  LoopBody body_;
  LoopKernel kernel_;
  codegen::Tiering<Routine> tiering_;
  Dims starts_;  // Of the plan's own buffers, in one block.
  int64_t temporary_bytes_ = 0;
};

}  // namespace

std::unique_ptr<const FusedLoop> make_fused_loop(const LoopBody& body) {
  const std::optional<codegen::Target> target = codegen::native_target();
  std::optional<LoopKernel> kernel = target ? LoopKernel::of(body, *target) : std::nullopt;
  if (!kernel) return nullptr;
  return std::make_unique<const CpuLoop>(body, *std::move(kernel));
}

}  // namespace weft::detail::cpu
