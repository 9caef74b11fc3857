#include "weft/array/cpu/passes/tile_code.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "weft/array/cpu/codegen/policy.h"

namespace weft::detail::cpu {
namespace {

using codegen::Ending;
using codegen::Operand;

// Shorter rows leave too many lanes idle, unless they fill whole vectors.
constexpr int64_t kShortestRun = 32;
constexpr int64_t kWholeVector = 16;
constexpr int64_t kWidestInterleaving = 32;
// A longer program hides the cost of the interpreter's row loop, and would be written many times.
constexpr int64_t kMostFoldInstructions = 600;

// Nothing if the array has to be packed.
std::optional<Operand::Kind> kind_of(const Layout& runs, bool is_output) {
  const int64_t stride = runs.strides.back();
  const int64_t length = runs.shape.back();
  const bool is_one_run = runs.shape.size() == 1;
  if (!is_one_run && length < kShortestRun && length != kWholeVector) return std::nullopt;
  if (stride == 1 || (is_output && length == 1)) return Operand::Kind::kDense;
  if (stride > 1 && stride <= kWidestInterleaving) return Operand::Kind::kInterleaved;
  if (stride != 0 || is_output) return std::nullopt;
  return is_one_run ? Operand::Kind::kConstant : Operand::Kind::kPerRow;
}

// Such as "fold multiply exp".
std::string name_of(const Pass& pass, Ending ending) {
  std::string name = ending == Ending::kStore     ? "map"
                     : ending == Ending::kGather  ? "gather"
                     : ending == Ending::kScatter ? "scatter"
                                                  : "fold";
  SmallVector<ScalarOp, 8> named;
  for (const Instruction& step : pass.program) {
    if (step.has_argument() || named.contains(step.map.op)) continue;
    named.push_back(step.map.op);
    name.append(" ").append(info(step.map.op).name);
  }
  return name;
}

}  // namespace

std::unique_ptr<const TileCode> TileCode::generate(Pass pass, const Use& use,
                                                   const codegen::Target& target) {
  if (use.ending == Ending::kScatter) {
    auto& [dtype, layout] = pass.arguments[0];
    layout = *layout.reshaped(pass.domain);
    pass.results.push_back(emit(pass, {Instruction::Kind::kLoad, dtype, {0}}));
  }
  auto code = std::make_unique<TileCode>();
  codegen::TileOperands operands = {code->place(pass, /*are_outputs=*/false), {}};
  if (use.writes_outputs) operands.outputs = code->place(pass, /*are_outputs=*/true);
  const auto add_block = [&](Pointer::Kind kind, DType dtype) {
    const auto number = static_cast<int>(operands.outputs.size());
    code->pointers_.push_back({kind, /*is_output=*/true, number, {dtype, {}}});
    return static_cast<int>(code->pointers_.size()) - 1;
  };
  const auto add_output = [&](DType dtype) {
    operands.outputs.push_back({Operand::Kind::kDense, add_block(Pointer::Kind::kCallers, dtype)});
  };
  if (use.indexed) {
    if (use.ending == Ending::kGather) add_output(use.indexed->dtype);
    operands.indexed = use.indexed;
    operands.indexed_pointer = add_block(Pointer::Kind::kIndexed, use.indexed->dtype);
  } else if (!use.writes_outputs) {
    for (const int result : pass.results) add_output(pass.program[result].dtype);
  }
  for (const Operand& output : operands.outputs) {
    Pointer& pointer = code->pointers_[output.pointer];
    pointer.is_wide_output = is_wide_output(output, pointer.array.dtype);
  }
  code->join_axes(pass.domain);

  const bool can_fold_rows =
      !code->packs_ && code->run_length() % use.row_length == 0 &&
      codegen::estimate_tile_kernel(pass, Ending::kFoldRows, target) <= kMostFoldInstructions;
  code->ending_ = use.ending != Ending::kFoldRows || can_fold_rows ? use.ending : Ending::kStore;
  if (use.ending == Ending::kFoldColumns && code->packs_) code->ending_ = Ending::kAccumulate;
  std::optional<codegen::Routine> routine =
      codegen::Routine::compile(codegen::lower_tile_kernel(pass, operands, code->ending_, target),
                                name_of(pass, code->ending_));
  if (!routine) return nullptr;
  code->routine_ = *std::move(routine);
  return code;
}

int64_t TileCode::estimate(const Pass& pass) {
  return codegen::estimate_tile_kernel(pass, Ending::kStore, {});
}

// Gives each argument or output a pointer. The fields of one interleaved array share theirs.
std::vector<Operand> TileCode::place(const Pass& pass, bool are_outputs) {
  const auto arrays = are_outputs ? std::span(pass.outputs) : std::span(pass.arguments);
  const auto buffers = are_outputs ? std::span(pass.writes) : std::span(pass.reads);
  const int whole = are_outputs ? 0 : whole_operands(pass);
  std::vector<int> numbers(arrays.size() - whole);
  std::iota(numbers.begin(), numbers.end(), whole);

  // Whole operands keep this.
  std::vector<Operand> operands(arrays.size(), {Operand::Kind::kDense, /*pointer=*/-1});
  for (const int number : numbers) {
    if (operands[number].pointer >= 0) continue;
    const auto pointer = static_cast<int>(pointers_.size());
    if (buffers[number] == kGatheredSlabs) {
      operands[number] = {Operand::Kind::kGathered, pointer};
      for (const auto kind : {Pointer::Kind::kSlabTable, Pointer::Kind::kInSlab}) {
        pointers_.push_back({kind, /*is_output=*/false, number, arrays[number]});
      }
      continue;
    }
    const Layout runs = arrays[number].layout.collapsed();
    std::optional<Operand::Kind> kind =
        buffers[number] != kNoBuffer ? kind_of(runs, are_outputs) : std::nullopt;
    int first = number;
    if (kind == Operand::Kind::kInterleaved) {
      const auto stride = static_cast<int>(runs.strides.back());
      const auto offset_of = [&](int other) { return arrays[other].layout.offset; };
      std::vector<int> fields;
      std::ranges::copy_if(numbers, std::back_inserter(fields), [&](int other) {
        return operands[other].pointer < 0 && buffers[other] == buffers[number] &&
               arrays[other].layout.strides == arrays[number].layout.strides &&
               std::abs(offset_of(other) - runs.offset) < stride;
      });
      first = std::ranges::min(fields, {}, offset_of);
      std::erase_if(fields,
                    [&](int other) { return offset_of(other) - offset_of(first) >= stride; });
      if (are_outputs && std::ssize(fields) < stride) {
        kind = std::nullopt;
        first = number;
      }
      for (const int field : kind ? fields : std::vector<int>()) {
        operands[field] = {*kind, pointer, stride,
                           static_cast<int>(offset_of(field) - offset_of(first))};
      }
    }
    if (kind != Operand::Kind::kInterleaved) {
      operands[number] = {kind.value_or(Operand::Kind::kDense), pointer};
    }
    Pointer& added =
        pointers_.emplace_back(Pointer{kind ? Pointer::Kind::kInPlace : Pointer::Kind::kPacked,
                                       are_outputs, first, arrays[first]});
    if (!kind || are_outputs) added.strided.emplace(arrays[first], buffers[first]);
    packs_ |= !kind;
  }
  return operands;
}

void TileCode::join_axes(const Shape& domain) {
  const auto stride_of = [](const Pointer& each, int axis) {
    return each.array.layout.strides[axis] * each.array.dtype.itemsize();
  };
  for (int axis = 0; axis < domain.size(); ++axis) {
    if (domain[axis] == 1) continue;
    const auto continues = [&](const Pointer& each) {
      return !each.has_strides() ||
             each.byte_strides.back() == stride_of(each, axis) * domain[axis];
    };
    const bool joins = !extents_.empty() && std::ranges::all_of(pointers_, continues);
    if (!joins) extents_.push_back(1);
    extents_.back() *= domain[axis];
    for (Pointer& each : pointers_) {
      if (!each.has_strides()) continue;
      if (!joins) each.byte_strides.push_back(0);
      each.byte_strides.back() = stride_of(each, axis);
    }
  }
  if (!extents_.empty()) return;
  extents_.push_back(1);
  for (Pointer& each : pointers_) each.byte_strides.push_back(0);
}

}  // namespace weft::detail::cpu
