#include "weft/gpu/kernels/loop_step.h"

#include <algorithm>

#include "weft/array/schedule/plan.h"
#include "weft/array/schedule/unroll.h"
#include "weft/gpu/kernels/late_errors.h"

namespace weft::detail::gpu {
namespace {

constexpr size_t kMostLaunches = 128;

bool can_be_fused(const Pass& pass) {
  if (is<Matmul>(pass.primitive)) return pass.arguments[0].layout.shape.back() > 0;
  // With one point, no two updates meet.
  if (is<Scatter>(pass.primitive)) return element_count(pass.domain) == 1;
  return is<Map, Reduce, Gather>(pass.primitive);
}

class Flattening {
 public:
  explicit Flattening(const LoopBody& body)
      : plan_(body.plan),
        carries_(body.carries),
        next_buffer_(static_cast<int>(plan_.buffers.size()) + carries_),
        step_{.inputs = plan_.inputs,
              .is_while = body.is_while,
              .carry = {},
              .cursors = {},
              .passes = {}} {
    for (const auto [input, stride] : body.cursors) step_.cursors[input] = stride;
  }

  void add(const Plan::Launch& launch) {
    const Kernel& kernel = plan_.kernels[launch.kernel];
    const int first_local = next_buffer_ - kernel.given_buffers;
    const auto place = [&](Argument& argument, int& buffer) {
      if (buffer >= kernel.given_buffers) {
        buffer += first_local;
        next_buffer_ = std::max(next_buffer_, buffer + 1);
      } else if (buffer != kNoBuffer) {
        argument.layout.offset += launch.arguments[buffer].offset / argument.dtype.itemsize();
        buffer = renumbered(launch.arguments[buffer].buffer);
      }
    };
    for (Pass pass : kernel.passes) {
      for (int i = 0; i < pass.reads.size(); ++i) place(pass.arguments[i], pass.reads[i]);
      for (int i = 0; i < pass.writes.size(); ++i) place(pass.outputs[i], pass.writes[i]);
      tell_checks_apart(pass);
      step_.passes.push_back(is<Matmul>(pass.primitive) ? as_sum(pass) : std::move(pass));
    }
  }

  // Moves each new value of the carry to its place. One that lies in another's first steps aside.
  LoopStep finish() && {
    std::vector<Pass> moves;
    for (int i = 0; i < carries_; ++i) {
      BufferView next = {renumbered(plan_.outputs[i]->buffer), plan_.outputs[i]->view};
      const Argument whole = {next.argument.dtype, Layout(next.argument.layout.shape)};
      step_.carry.push_back(whole);
      if (element_count(whole.layout.shape) == 0) continue;
      if (step_.is_carry(next.buffer) && next.buffer != i) {
        const BufferView aside = {next_buffer_++, whole};
        step_.passes.push_back(plain_pass(Map{ScalarOp::kCopy}, std::exchange(next, aside), aside));
      }
      moves.push_back(plain_pass(Map{ScalarOp::kCopy}, next, {i, whole}));
    }
    step_.passes.insert(step_.passes.end(), moves.begin(), moves.end());
    return std::move(step_);
  }

 private:
  int renumbered(int buffer) const { return buffer < plan_.inputs ? buffer : buffer + carries_; }

  const Plan& plan_;
  int carries_;
  int next_buffer_;
  LoopStep step_;
};

}  // namespace

std::optional<LoopStep> LoopStep::of(const LoopBody& body) {
  const auto is_fusible = [](const Kernel& kernel) {
    return std::ranges::all_of(kernel.passes, can_be_fused);
  };
  const auto moves_opaque = [](const auto& output) { return is_opaque(output->view.dtype); };
  if (body.plan.launches.size() > kMostLaunches ||
      !std::ranges::all_of(body.plan.kernels, is_fusible) ||
      std::ranges::any_of(body.plan.outputs, moves_opaque)) {
    return std::nullopt;
  }
  Flattening flattening(body);
  for (const Plan::Launch& launch : body.plan.launches) flattening.add(launch);
  LoopStep step = std::move(flattening).finish();
  if (step.passes.empty()) return std::nullopt;
  return step;
}

}  // namespace weft::detail::gpu
