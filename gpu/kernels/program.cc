#include "weft/gpu/kernels/program.h"

#include <algorithm>

#include "weft/gpu/scalar/cast.h"
#include "weft/gpu/scalar/register_type.h"
#include "weft/gpu/scalar/scalar_ops.h"

namespace weft::detail::gpu {
namespace {

int64_t highest_place(const Layout& layout) {
  int64_t place = layout.offset;
  for (int axis = 0; axis < layout.shape.size(); ++axis) {
    place += std::max<int64_t>((layout.shape[axis] - 1) * layout.strides[axis], 0);
  }
  return place;
}

// The op is done in int64, where its result can be checked.
Value apply_checked(ScalarOp op, Values operands, DType dtype,
                    const std::function<Value(Value)>& check) {
  if (dtype == int64) return check(apply_op(op, operands, int64, int64));
  for (Value& operand : operands) operand = scalar::cast(operand, dtype, int64);
  return scalar::cast(check(apply_op(op, operands, int64, int64)), int64, dtype);
}

// For each element, in multiply-adds. A load has to find its place first.
double work_of(const Instruction& instruction) {
  if (instruction.kind != Instruction::Kind::kMap) return 8;
  return (is_cheap(Map{instruction.map.op}) ? 2 : 64) * (instruction.dtype.itemsize() == 8 ? 8 : 1);
}

}  // namespace

Program::Program(Dispatch& dispatch, const Pass& pass, Buffers buffers) : pass_(pass) {
  const auto size = static_cast<double>(element_count(pass.domain));
  for (const Instruction& instruction : pass.program)
    dispatch.add_work(size * work_of(instruction));
  for (const Instruction& instruction : pass.program) {
    is_scalar_.push_back(false);
    if (dispatch.option(instruction.kind) == Instruction::Kind::kMap) {
      const ScalarOp op = dispatch.option(instruction.map.op);
      dispatch.option(instruction.dtype);
      for (int i = 0; i < info(op).arity; ++i) {
        dispatch.option(static_cast<int16_t>(instruction.operands[i]));
      }
      if (instruction.map.check) checks_.push_back(dispatch.check_range(instruction.map.check));
      continue;
    }
    const int argument = instruction.operands[0];
    const auto& [dtype, layout] = pass.arguments[argument];
    if (instruction.kind == Instruction::Kind::kPlace) {
      Dispatch::check_count(highest_place(layout));
      varying_.push_back({std::nullopt, dispatch.word(layout.offset)});
    } else if (const Elements elements = dispatch.input(*buffers[argument], dtype, layout.offset);
               elements.is_scalar()) {
      scalars_.push_back(elements);
      is_scalar_.back() = true;
      continue;
    } else {
      varying_.push_back({elements, std::nullopt});
    }
    layouts_.push_back(layout);
  }
  for (const int result : pass.results) dispatch.option(static_cast<int16_t>(result));
}

Value Program::Source::load(Value place) const {
  return elements ? elements->load(place) : convert(first->get() + place, Type::kI64);
}

Quad Program::Source::load_quad(Value place, Value stride, Value count) const {
  if (elements) return elements->load_quad(place, stride, count);
  Quad quad;
  for (int lane = 0; lane < kQuad; ++lane)
    quad[lane] = load(place + lesser(count - 1, lane) * stride);
  return quad;
}

Values Program::compute(std::span<const Value> varying) const {
  std::vector<Value> values;
  auto next_varying = varying.begin();
  auto next_scalar = scalars_.begin();
  auto next_check = checks_.begin();
  for (const Instruction& instruction : pass_.program) {
    if (instruction.kind != Instruction::Kind::kMap) {
      values.push_back(is_scalar_[values.size()] ? next_scalar++->load(0) : *next_varying++);
      continue;
    }
    const ScalarOp op = instruction.map.op;
    Values operands;
    for (int i = 0; i < info(op).arity; ++i) operands.push_back(values[instruction.operands[i]]);
    const DType from = pass_.program[instruction.operands[operands.size() - 1]].dtype;
    values.push_back(instruction.map.check ? apply_checked(op, operands, from, *next_check++)
                                           : apply_op(op, operands, from, instruction.dtype));
  }
  Values results;
  for (const int result : pass_.results) results.push_back(values[result]);
  return results;
}

Values Program::at(std::span<const Value> places) const {
  Values loaded;
  for (size_t i = 0; i < varying_.size(); ++i) loaded.push_back(varying_[i].load(places[i]));
  return compute(loaded);
}

void Program::for_each(const QuadWalk::Step& step,
                       const std::function<void(Value lane, const Values& results)>& use) const {
  std::vector<QuadVariable> quads;
  quads.reserve(varying_.size());
  for (int i = 0; i < std::ssize(varying_); ++i) {
    quads.emplace_back(varying_[i].load_quad(step.places[i], step.strides[i], step.count));
  }
  for_range(0, step.width, 1, [&](Value lane) {
    Values loaded;
    for (const QuadVariable& quad : quads) loaded.push_back(quad.pop());
    use(lane, compute(loaded));
  });
}

Pass plain_pass(Primitive primitive, const Argument& input, DType dtype, const Shape& shape) {
  Pass pass(std::move(primitive), input.layout.shape, {dtype, Layout(shape)});
  pass.arguments.push_back(input);
  pass.program.push_back({Instruction::Kind::kLoad, input.dtype, {0}});
  pass.results.push_back(0);
  return pass;
}

void generate(Dispatch& dispatch, Buffer& output, DType dtype, int64_t count,
              const std::function<Value(Value index)>& element) {
  const Parameter total = dispatch.count(count);
  const Elements out = dispatch.output(output, dtype);
  const int width = dispatch.capabilities().step;
  dispatch.run(dispatch.groups_for(ceil_divide(count, width)), [&] {
    const Value first = dispatch.worker() * width;
    when(first < total, [&] {
      const Value last = total - 1;
      const QuadVariable made(register_type(dtype));
      for_range(0, width, 1, [&](Value lane) { made.push(element(lesser(first + lane, last))); });
      out.store_quad(first, 1, count_up_to(width, total - first), made.pushed(width));
    });
  });
}

}  // namespace weft::detail::gpu
