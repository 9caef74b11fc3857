#include "weft/gpu/kernels/commands.h"

#include <algorithm>
#include <set>
#include <span>

#include "weft/array/schedule/unroll.h"
#include "weft/gpu/kernels/kernels.h"
#include "weft/gpu/kernels/late_errors.h"
#include "weft/gpu/kernels/rows.h"

namespace weft::detail::gpu {
namespace {

// An axis is unrolled if it is this short, and there are rows enough to be worth another shader.
constexpr int64_t kShortRow = 16;
constexpr int64_t kShortProduct = 64;  // In multiply-adds.
constexpr int64_t kFewestRows = 1024;

// The other primitives are turned into these by the scheduler, or run by the runtime or the CPU.
template <class P>
concept HasShaders =
    requires(const P& p, CommandList& list, const Pass& pass) { add(p, list, pass); };

Pass with_outputs(const Pass& pass, int begin, int end) {
  Pass part = pass;
  part.results.clear();
  part.outputs.clear();
  part.writes.clear();
  part.sibling_reductions.clear();
  for (int i = begin; i < end; ++i) {
    part.results.push_back(pass.results[i]);
    part.outputs.push_back(pass.outputs[i]);
    part.writes.push_back(pass.writes[i]);
    if (Reduce* reduce = std::get_if<Reduce>(&part.primitive); reduce != nullptr && i == begin) {
      reduce->reduction = pass.reduction(i);
    } else if (reduce != nullptr) {
      part.sibling_reductions.push_back(pass.reduction(i));
    }
  }
  return part;
}

// With more outputs than the device can bind, each half repeats the program.
void add_alone(CommandList& list, const Pass& pass) {
  if (!can_bind(list.capabilities(), {&pass, 1}, list.buffers())) {
    const int half = pass.outputs.size() / 2;
    add_alone(list, with_outputs(pass, 0, half));
    return add_alone(list, with_outputs(pass, half, pass.outputs.size()));
  }
  std::visit(
      [&]<class P>(const P& primitive) {
        if constexpr (HasShaders<P>) add(primitive, list, pass);
      },
      pass.primitive);
}

// Whether the kernel's own shader would have its threads take rows of a few points.
bool has_short_rows(const Kernel& kernel) {
  const Pass& first = kernel.passes.front();
  if (kernel.passes.size() > 1 || !is<Map>(first.primitive)) return true;
  Shape shape = first.domain;
  Layouts layouts;
  for (const Argument& argument : first.arguments) layouts.push_back(argument.layout);
  for (const Argument& output : first.outputs) layouts.push_back(output.layout);
  collapse(shape, layouts);
  return shape.back() < kQuad;
}

bool add_unrolled(CommandList& list, const Kernel& kernel) {
  const Pass& first = kernel.passes.front();
  const bool multiplies = is<Matmul>(first.primitive) && first.arguments[0].layout.shape.back() > 0;
  if ((!multiplies && !is<Map, Reduce>(first.primitive)) || !has_short_rows(kernel)) return false;
  std::vector<Pass> passes(kernel.passes.begin(), kernel.passes.end());
  if (multiplies) passes[0] = as_sum(first);
  const int64_t most_points = multiplies ? kShortProduct : kShortRow;
  for (const int64_t rows : row_counts(passes, most_points)) {
    if (rows < kFewestRows) break;
    const auto unrolled =
        unroll(passes, rows, most_points, [&](int buffer) { return buffer < list.given(); });
    if (!unrolled) continue;
    map_in_steps(list, *unrolled, /*width=*/1, Intent::kRun);
    return true;
  }
  return false;
}

// Returns whether it could.
bool add_as_one(CommandList& list, const Kernel& kernel) {
  if (!can_bind(list.capabilities(), kernel.passes, list.given())) return false;
  if (add_unrolled(list, kernel)) return true;
  if (kernel.kind != Kernel::Kind::kEpilogue)
    return kernel.passes.size() > 1 && add_by_rows(list, kernel);

  const Pass& product = kernel.passes.front();
  Pass map = kernel.passes.back();
  if (const int buffer = product.writes[0]; buffer < list.given()) {
    const Argument whole = {product.output().dtype, Layout(map.domain)};
    map.results.push_back(emit_load(map, buffer, whole));
    map.outputs.push_back(whole);
    map.writes.push_back(buffer);
  }
  add_with_epilogue(list, product, map);
  return true;
}

}  // namespace

bool can_bind(const Capabilities& device, std::span<const Pass> passes, int stored) {
  std::set<int> outputs;
  for (const Pass& pass : passes) {
    for (const int buffer : pass.writes) {
      if (buffer < stored) outputs.insert(buffer);
    }
  }
  const int records = std::ranges::any_of(passes, has_checks) ? 1 : 0;
  return device.has_addresses || std::ssize(outputs) + records < device.bindings;
}

CommandList commands_of(Runtime& runtime, Kernel kernel, const Signature& signature) {
  CommandList list(runtime, signature);
  // Locals are numbered in the order in which they are written.
  for (const Pass& pass : kernel.passes) {
    for (int i = 0; const auto& [dtype, layout] : pass.outputs) {
      if (pass.writes[i++] >= list.given())
        list.temporary(element_count(layout.shape) * dtype.itemsize());
    }
  }
  for (Pass& pass : kernel.passes) {
    tell_checks_apart(pass);
    for (ErrorFlow& flow : error_flows(list, pass)) list.add(std::move(flow));
  }
  if (!add_as_one(list, kernel)) {
    for (const Pass& pass : kernel.passes) add_alone(list, pass);
  }
  return list;
}

}  // namespace weft::detail::gpu
