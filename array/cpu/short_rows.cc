#include "weft/array/cpu/short_rows.h"

#include <algorithm>
#include <vector>

#include "weft/array/cpu/codegen/lower/evaluation.h"
#include "weft/array/cpu/interpreter/fold_order.h"
#include "weft/array/cpu/passes/map.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/unroll.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kMostPoints = 32;  // Of one pass, in a row.
constexpr int64_t kFewestRows = 64;
constexpr int64_t kMostInstructions = 1200;

// The number of a buffer that holds one zero of any dtype.
constexpr int kZeroBuffer = 1 << 20;
alignas(8) constinit std::byte zero[8] = {};

// Unrolling combines terms one after another, which the interpreter does only with a few.
bool keeps_its_bits(const Pass& pass) {
  if (!is<Reduce>(pass.primitive)) return is<Map>(pass.primitive);
  return !finds_position(pass.reduction(0)) && FoldOrder(pass).reduced < kFewestForChains;
}

// The elements of its last axes, as many as are few.
int64_t points_in_row(const Pass& pass) {
  int64_t points = 1;
  for (int axis = pass.domain.size() - 1; axis >= 0; --axis) {
    if (points * pass.domain[axis] > kMostPoints) break;
    points *= pass.domain[axis];
  }
  return points;
}

// Otherwise the pass is as good as one long row already.
bool has_short_runs(const Pass& pass) {
  const auto is_short = [&](const Argument& array) {
    const Layout runs = array.layout.collapsed();
    return runs.shape.size() > 1 && runs.shape.back() < kFewestForChains;
  };
  return is<Reduce>(pass.primitive) || has_cuts(pass) ||
         std::ranges::any_of(pass.arguments, is_short) ||
         std::ranges::any_of(pass.outputs, is_short);
}

// The interpreter ends a sum by adding zero, since that of negative zeros is +0.
Pass adding_zero(const Argument& sums, int buffer) {
  Pass pass(Map{ScalarOp::kCopy}, sums.layout.shape, sums);
  pass.writes = {buffer};
  const int sum = emit_load(pass, buffer, sums);
  const int nothing =
      emit_load(pass, kZeroBuffer, {sums.dtype, Layout().broadcast_to(pass.domain)});
  pass.results = {
      emit(pass, {Instruction::Kind::kMap, sums.dtype, {sum, nothing}, {ScalarOp::kAdd}})};
  return pass;
}

}  // namespace

struct ShortRows::Unrolled {
  Pass pass;
  std::unique_ptr<const TileCode> code;
};

std::unique_ptr<const ShortRows> ShortRows::of(const Kernel& kernel) {
  int64_t work = 0;
  int64_t instructions = 0;
  bool gains = false;
  for (const Pass& pass : kernel.passes) {
    if (!keeps_its_bits(pass)) return nullptr;
    const int64_t size = element_count(pass.domain);
    const int64_t points = points_in_row(pass);
    gains = gains || (points > 1 && size / points >= kFewestRows && has_short_runs(pass));
    if (kernel.passes.size() == 1 && !gains) return nullptr;
    // Short runs cost the interpreter about as much again in packing.
    work += 2 * size * (pass.program.size() + 1);
    instructions += points * codegen::estimate_instructions(pass);
  }
  if (!gains || instructions > 4 * kMostInstructions) return nullptr;
  return std::make_unique<const ShortRows>(kernel, work, 2 * instructions);
}

ShortRows::ShortRows(const Kernel& kernel, int64_t work, int64_t instructions)
    : kernel_(kernel), work_(work), tiering_(instructions) {}

ShortRows::~ShortRows() = default;

ShortRows::Outcome ShortRows::try_to_run(std::span<const Binding> buffers) const {
  const int threads = threads_for(work_);
  const Unrolled* unrolled = tiering_.find(
      work_ / threads, [&](const codegen::Target& target) { return generate(target); });
  if (unrolled == nullptr) return tiering_.has_failed() ? Outcome::kNever : Outcome::kNotYet;
  const auto addresses_of = [&](std::span<const int> numbers) {
    SmallVector<Address, 64> addresses;
    for (const int number : numbers) {
      addresses.push_back(number == kZeroBuffer ? zero : address_of(number, buffers));
    }
    return addresses;
  };
  const int64_t rows = unrolled->pass.domain[0];
  run_generated_map(*unrolled->code,
                    {addresses_of(unrolled->pass.reads), addresses_of(unrolled->pass.writes),
                     footprint_of(buffers)},
                    rows, threads, Tiling(rows, rows, 1, kShortRun));
  return Outcome::kRan;
}

std::unique_ptr<const ShortRows::Unrolled> ShortRows::generate(
    const codegen::Target& target) const {
  std::vector<Pass> passes;
  for (const Pass& pass : kernel_.passes) {
    passes.push_back(pass);
    for (int i = 0; i < pass.outputs.size() && is<Reduce>(pass.primitive); ++i) {
      if (pass.reduction(i) != Reduction::kSum || !is_float(pass.outputs[i].dtype)) continue;
      passes.push_back(adding_zero(pass.outputs[i], pass.writes[i]));
    }
  }
  for (const int64_t rows : row_counts(passes, kMostPoints)) {
    const auto is_kept = [&](int buffer) { return buffer < kernel_.given_buffers; };
    std::optional<Pass> pass = unroll(passes, rows, kMostPoints, is_kept);
    if (!pass || codegen::estimate_instructions(*pass) > kMostInstructions) continue;
    // Threads would all write such an output.
    const auto is_shared = [](const Argument& output) { return output.layout.strides[0] == 0; };
    if (std::ranges::any_of(pass->outputs, is_shared)) continue;
    auto code = TileCode::generate(*pass, {.writes_outputs = true}, target);
    if (code == nullptr) break;
    return std::make_unique<const Unrolled>(Unrolled{*std::move(pass), std::move(code)});
  }
  return nullptr;
}

}  // namespace weft::detail::cpu
