#include "weft/array/cpu/codegen/lower/loop_kernel.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "weft/array/cpu/codegen/lower/small_pass.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu::codegen {
namespace {

constexpr int64_t kMostInstructions = 3000;
constexpr size_t kMostLaunches = 256;
constexpr int64_t kMostCarried = 1024;
// All the temporaries are allocated together.
constexpr int64_t kMostTemporaryBytes = 256 << 10;
// Where no array is larger, shuffles would cost more than lanes save.
constexpr int64_t kMostForSingleElements = 4;

// The passes of a launch, with the numbers of the plan's buffers. Locals follow `first_local`.
std::vector<Pass> passes_of(const Plan& plan, const Plan::Launch& launch, int first_local) {
  const Kernel& kernel = plan.kernels[launch.kernel];
  const auto place = [&](Argument& argument, int& buffer) {
    if (buffer >= kernel.given_buffers) {
      buffer += first_local - kernel.given_buffers;
    } else if (buffer != kNoBuffer) {
      argument.layout.offset += launch.arguments[buffer].offset / argument.dtype.itemsize();
      buffer = launch.arguments[buffer].buffer;
    }
  };
  std::vector<Pass> passes(kernel.passes.begin(), kernel.passes.end());
  for (Pass& pass : passes) {
    for (int i = 0; i < pass.reads.size(); ++i) place(pass.arguments[i], pass.reads[i]);
    for (int i = 0; i < pass.writes.size(); ++i) place(pass.outputs[i], pass.writes[i]);
  }
  return passes;
}

std::optional<int64_t> estimate_launch(std::span<const Pass> passes, int lanes) {
  int64_t total = 0;
  for (const Pass& pass : passes) {
    const std::optional<int64_t> own = estimate_small_pass(pass, lanes);
    if (!own) return std::nullopt;
    total += *own;
  }
  return total;
}

// Of its passes, or of the terms of a product.
int64_t most_points(const Kernel& kernel) {
  int64_t most = 0;
  for (const Pass& pass : kernel.passes) {
    const int64_t depth = is<Matmul>(pass.primitive) ? pass.arguments[0].layout.shape.back() : 1;
    most = std::max(
        {most, element_count(pass.domain) * depth, element_count(pass.output().layout.shape)});
  }
  return most;
}

// A nested loop or a branch takes such elements whole, and they need not lie at a multiple of their
// size.
bool has_opaque_operand(const Kernel& kernel) {
  const auto is_whole = [](const Argument& array) { return is_opaque(array.dtype); };
  const Pass& pass = kernel.passes[0];
  return std::ranges::any_of(pass.arguments, is_whole) ||
         std::ranges::any_of(pass.outputs, is_whole);
}

bool has_small_carry(const LoopBody& body) {
  int64_t carried = 0;
  for (const auto& output : std::span(body.plan.outputs).first(body.carries)) {
    const auto& [dtype, layout] = output->view;
    const int64_t size = element_count(layout.shape);
    if (is_opaque(dtype) || (layout.offset + size) * dtype.itemsize() > HeldMemory::kWindowBytes) {
      return false;
    }
    carried += size;
  }
  return carried <= kMostCarried;
}

class LoopWriter {
 public:
  LoopWriter(const LoopBody& body, const Target& target, int bundle_size)
      : body_(body),
        plan_(body.plan),
        buffers_(static_cast<int>(plan_.buffers.size())),
        builder_(target),
        packing_(builder_, bundle_size) {}

  Lowered write(const std::vector<bool>& is_small) && {
    std::vector<Value> carried;
    HeldMemory before(packing_);
    for (int i = 0; i < body_.carries; ++i) {
      pack(before.read({before.add_buffer({address_of(i)}), carry(i)}), i, carried);
    }
    builder_.loop(builder_.word(0), builder_.parameter(0), 1, carried, [&](Value step) {
      if (body_.is_while) builder_.continue_if_less(builder_.word(0), as_word(carried[0]));
      HeldMemory memory = memory_in(step, carried);
      for (int launch = 0; launch < std::ssize(is_small); ++launch) {
        is_small[launch] ? write_launch(launch, memory) : call_launch(launch, step, memory);
      }
      std::vector<Value> next;
      for (int i = 0; i < body_.carries; ++i) {
        pack(memory.read({plan_.outputs[i]->buffer, plan_.outputs[i]->view}), i, next);
      }
      std::ranges::copy(next, carried.begin());
      for (const LoopBody::Cursor& cursor : body_.cursors) memory.flush(cursor.input);
    });
    HeldMemory after(packing_);
    hold_carry(carried, after);
    for (int i = 0; i < body_.carries; ++i) after.flush(i);
    return std::move(builder_).finish();
  }

 private:
  Value address_of(int buffer) { return builder_.parameter(1 + buffer); }

  Argument carry(int i) const {
    const Argument& view = plan_.outputs[i]->view;
    return {view.dtype, Layout(view.layout.shape)};
  }

  Value as_word(Value flag) {
    const Value wide =
        builder_.compute(Op::kConvert, Type::kInt64, {flag}, static_cast<int>(Type::kInt32));
    return builder_.compute(Op::kFirstLane, Type::kWord, {wide});
  }

  void pack(const Elements& elements, int carried, std::vector<Value>& vectors) const {
    if (elements.empty()) return;
    for (const Bundle& bundle : packing_.pack(elements, carry(carried).dtype)) {
      vectors.insert(vectors.end(), bundle.vectors.begin(), bundle.vectors.end());
    }
  }

  // Adds the first buffers, in the results' memory.
  void hold_carry(std::span<const Value> vectors, HeldMemory& memory) {
    for (int i = 0; i < body_.carries; ++i) {
      const auto count = static_cast<size_t>(element_count(carry(i).layout.shape));
      Elements elements;
      while (elements.size() < count) {
        const Lanes lanes = packing_.lanes_at(elements.size(), count);
        append_lanes(elements, vectors, lanes.size());
        vectors = vectors.subspan(lanes.vectors(vectors[0].type));
      }
      memory.write({memory.add_buffer({address_of(buffers_ + i)}), carry(i)}, elements);
    }
  }

  HeldMemory memory_in(Value step, std::span<const Value> carried) {
    HeldMemory memory(packing_);
    hold_carry(carried, memory);
    for (int buffer = body_.carries; buffer < buffers_; ++buffer) {
      const auto* cursor = std::ranges::find(body_.cursors, buffer, &LoopBody::Cursor::input);
      memory.add_buffer(
          cursor == body_.cursors.end()
              ? Place{.base = address_of(buffer), .is_constant = buffer < plan_.inputs}
              : Place{address_of(buffer) + step * builder_.word(static_cast<int>(cursor->stride))});
    }
    return memory;
  }

  void write_launch(int launch, HeldMemory& memory) {
    const int first_local = memory.add_buffer({});
    const std::vector<Pass> passes = passes_of(plan_, plan_.launches[launch], first_local);
    for (const Pass& pass : passes) {
      for (const int buffer : pass.writes) {
        if (buffer >= first_local) memory.add_buffer({});
      }
    }
    for (const Pass& pass : passes) write_small_pass(pass, packing_, memory);
  }

  void call_launch(int launch, Value step, HeldMemory& memory) {
    std::vector<HeldMemory::View> written;
    for (const Pass& pass : passes_of(plan_, plan_.launches[launch], buffers_)) {
      for (int i = 0; i < pass.reads.size(); ++i) {
        const bool is_given = pass.reads[i] != kNoBuffer && pass.reads[i] < buffers_;
        if (is_given) memory.flush({pass.reads[i], pass.arguments[i]});
      }
      for (int i = 0; i < pass.writes.size(); ++i) {
        if (pass.writes[i] < buffers_) written.push_back({pass.writes[i], pass.outputs[i]});
      }
    }
    // It may write only a part of these.
    for (const HeldMemory::View& view : written) memory.flush(view);
    for (const HeldMemory::View& view : written) memory.forget(view);
    Lanes(builder_, 1)
        .store({int32, {builder_.compute(Op::kSplat, Type::kInt32, {step})}}, {builder_.frame()});
    builder_.call([launch](Frame& frame) {
      int32_t number = 0;
      std::memcpy(&number, frame.slots[0], sizeof number);
      (*static_cast<const LoopKernel::Launcher*>(frame.context))(launch, number);
    });
  }

  const LoopBody& body_;
  const Plan& plan_;
  const int buffers_;
  Builder builder_;
  const Packing packing_;
};

}  // namespace

std::optional<LoopKernel> LoopKernel::of(const LoopBody& body, const Target& target) {
  const Plan& plan = body.plan;
  int64_t temporary_bytes = 0;
  for (const Plan::Buffer& buffer : std::span(plan.buffers).subspan(plan.inputs)) {
    temporary_bytes += buffer.bytes;
  }
  const auto is_far = [](const LoopBody::Cursor& c) { return std::abs(c.stride) > INT32_MAX; };
  if (plan.launches.size() > kMostLaunches || temporary_bytes > kMostTemporaryBytes ||
      !has_small_carry(body) || std::ranges::any_of(plan.kernels, has_opaque_operand) ||
      std::ranges::any_of(body.cursors, is_far)) {
    return std::nullopt;
  }

  LoopKernel kernel(body, target);
  int64_t points = 1;
  for (const Plan::Launch& launch : plan.launches) {
    const std::optional<int64_t> own =
        estimate_launch(passes_of(plan, launch, 0), target.vector_bytes / 4);
    const bool is_small = own && kernel.instructions_ + *own <= kMostInstructions;
    kernel.is_small_.push_back(is_small);
    if (!is_small) continue;
    kernel.instructions_ += *own;
    points = std::max(points, most_points(plan.kernels[launch.kernel]));
  }
  if (kernel.instructions_ == 0) return std::nullopt;
  for (int i = 0; i < body.carries; ++i) {
    points = std::max(points, element_count(plan.outputs[i]->view.layout.shape));
  }
  if (points <= kMostForSingleElements && kernel.instructions_ * points <= kMostInstructions) {
    kernel.bundle_size_ = 1;
    kernel.instructions_ *= points;
  }
  kernel.target_.vector_bytes = static_cast<int>(
      std::clamp<uint64_t>(std::bit_ceil<uint64_t>(4 * points), 16, target.vector_bytes));
  return kernel;
}

Lowered LoopKernel::lower() const {
  return LoopWriter(body_, target_, bundle_size_).write(is_small_);
}

}  // namespace weft::detail::cpu::codegen
