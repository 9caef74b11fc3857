#include "weft/gpu/kernels/executable.h"

#include <algorithm>
#include <map>
#include <vector>

#include "weft/array/base/counters.h"
#include "weft/array/schedule/plan.h"
#include "weft/gpu/kernels/commands.h"
#include "weft/gpu/runtime/routine_cache.h"

namespace weft::detail::gpu {
namespace {

// About what the commands of a launch take, and what a driver keeps for a recording.
constexpr int64_t kLaunchBytes = 1 << 10;
constexpr int64_t kRecordingBytes = 16 << 10;

void transfer(Runtime& runtime, const Pass& pass, std::span<const Binding> buffers) {
  const auto& [dtype, layout] = pass.arguments[0];
  const Binding& source = buffers[pass.reads[0]];
  const int64_t offset = source.offset + layout.offset * dtype.itemsize();
  const Range& destination = on_device(*buffers[pass.writes[0]].buffer).range();
  if (const std::byte* host = source.buffer->data()) {
    runtime.driver().write(host + offset, destination);
  } else {
    std::vector<std::byte> staged(destination.bytes);
    std::get<Transfer>(pass.primitive).from->read(*source.buffer, offset, staged);
    runtime.driver().write(staged.data(), destination);
  }
  counters.transfers.add(1);
}

class GpuExecutable final : public Executable {
 public:
  GpuExecutable(Runtime& runtime, const Plan& plan)
      : runtime_(runtime), plan_(plan), routines_(plan.kernels.size() + plan.sequences.size()) {}

  void launch(int kernel, std::span<const Binding> buffers) const override {
    const int64_t sequence = kernel - std::ssize(plan_.kernels);
    if (sequence < 0 && is<Transfer>(plan_.kernels[kernel].passes.front().primitive)) {
      return transfer(runtime_, plan_.kernels[kernel].passes.front(), buffers);
    }
    runtime_.driver().check_usable();
    routines_[kernel].run(buffers, /*variant=*/0, [&](const Signature& signature) {
      if (sequence >= 0) return routine_of(plan_.sequences[sequence], signature);
      return std::make_shared<const Routine>(
          commands_of(runtime_, plan_.kernels[kernel], signature), signature.size());
    });
  }

  int64_t bytes() const override {
    return std::ssize(plan_.launches) * kLaunchBytes +
           std::ssize(plan_.sequences) * kRecordingBytes;
  }

 private:
  std::shared_ptr<const Routine> routine_of(const Plan::Sequence& sequence,
                                            const Signature& signature) const {
    CommandList list(runtime_, signature);
    std::map<int, int> numbers;  // In the list, of the plan's buffers.
    int inputs = 0;
    for (const Plan::Reference& given : sequence.whole.arguments) {
      numbers.emplace(given.buffer, numbers.size());
      if (given.buffer < plan_.inputs) ++inputs;
    }
    for (int i = sequence.first; i < sequence.end; ++i) {
      const Plan::Launch& launch = plan_.launches[i];
      SmallVector<CommandList::Alias, 8> aliases;
      Signature accesses;
      for (const auto& [buffer, offset, bytes] : launch.arguments) {
        if (!numbers.contains(buffer))
          numbers[buffer] = list.temporary(plan_.buffers[buffer].bytes);
        aliases.push_back({numbers[buffer], offset});
        accesses.push_back(list.access(numbers[buffer]));
      }
      list.append(commands_of(runtime_, plan_.kernels[launch.kernel], accesses), aliases);
    }
    return std::make_shared<const Routine>(std::move(list), inputs);
  }

  Runtime& runtime_;
  const Plan& plan_;
  std::vector<RoutineCache> routines_;
};

}  // namespace

std::unique_ptr<const Executable> make_executable(Runtime& runtime, const Plan& plan) {
  return std::make_unique<const GpuExecutable>(runtime, plan);
}

}  // namespace weft::detail::gpu
